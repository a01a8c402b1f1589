package steps

// resource is a list that can be queried.
//
// Filters are written name=source. A source is a field of some record, as in
// task.assignee, or flag, date, number, variables, or 'one|of|these.
// A filter whose name ends in In or Ids takes a list, one with Like a pattern.
// Sorts are written sortBy=field; a field of - is an id, or is not in the answer.
type resource struct {
	path    string
	posts   bool // has a POST form
	always  map[string]string
	filters string
	sorts   string
}

const (
	ofInstance = " processInstanceId=process-instance.id processDefinitionId=process-definition.id tenantIdIn='acme|beta "
	byKey      = " processDefinitionKey=process-definition.key processDefinitionKeyIn=process-definition.key "
	ofIncident = ` incidentId=incident.id incidentType='failedJob|failedExternalTask incidentMessage=incident.incidentMessage
		incidentMessageLike=incident.incidentMessage `
	incidentLinks = ` executionId=incident.executionId activityId=incident.activityId failedActivityId=incident.failedActivityId
		causeIncidentId=incident.id rootCauseIncidentId=incident.id configuration=incident.configuration
		processDefinitionKeyIn=process-definition.key `
	byPriority = " priorityHigherThanOrEquals=number priorityLowerThanOrEquals=number "
	byPeriod   = " finished=flag unfinished=flag startedBefore=date startedAfter=date finishedBefore=date finishedAfter=date "
)

var serialized = map[string]string{"deserializeValues": "false"}

var resources = []resource{{
	path: "/external-task", posts: true,
	filters: ofInstance + byPriority + `externalTaskId=external-task.id externalTaskIdIn=external-task.id topicName=external-task.topicName
		workerId='w1|w2 locked=flag notLocked=flag withRetriesLeft=flag noRetriesLeft=flag lockExpirationAfter=date lockExpirationBefore=date
		activityId=external-task.activityId activityIdIn=external-task.activityId executionId=external-task.executionId
		processInstanceIdIn=process-instance.id active=flag suspended=flag`,
	sorts: `id=- lockExpirationTime=lockExpirationTime processInstanceId=- processDefinitionKey=processDefinitionKey
		taskPriority=priority tenantId=tenantId createTime=createTime`,
}, {
	path: "/process-instance", posts: true,
	filters: byKey + ofIncident + `processInstanceIds=process-instance.id businessKey='k1|k2 businessKeyLike='k1|k2
		processDefinitionId=process-definition.id processDefinitionKeyNotIn=process-definition.key deploymentId=deployment.id
		superProcessInstance=process-instance.id subProcessInstance=process-instance.id active=flag suspended=flag withIncident=flag
		tenantIdIn='acme|beta withoutTenantId=flag activityIdIn=activity-instance.activityId rootProcessInstances=flag
		leafProcessInstances=flag variables=variables variables=variables`,
	sorts: "instanceId=- definitionKey=definitionKey definitionId=- tenantId=tenantId businessKey=businessKey",
}, {
	path: "/task", posts: true,
	filters: ofInstance + byKey + `processInstanceIdIn=process-instance.id processInstanceBusinessKey='k1|k2 processInstanceBusinessKeyIn='k1|k2
		processInstanceBusinessKeyLike='k1|k2 executionId=task.executionId taskId=task.id taskIdIn=task.id withoutTenantId=flag
		assignee='ada|bob assigneeLike='ada|bob assigneeIn='ada|bob assigned=flag unassigned=flag candidateGroup='sales|legal
		candidateUser='ada|bob withCandidateGroups=flag withoutCandidateGroups=flag taskDefinitionKey=task.taskDefinitionKey
		taskDefinitionKeyIn=task.taskDefinitionKey taskDefinitionKeyLike=task.taskDefinitionKey name=task.name nameLike=task.name
		priority=task.priority minPriority=number maxPriority=number dueBefore=date dueAfter=date createdBefore=date createdAfter=date
		active=flag suspended=flag processVariables=variables activityInstanceIdIn=activity-instance.id`,
	sorts: "id=- instanceId=- dueDate=due followUpDate=followUp assignee=assignee created=created name=name priority=priority",
}, {
	path: "/job", posts: true,
	filters: ofInstance + byPriority + `jobId=job.id jobIds=job.id processInstanceIds=process-instance.id executionId=job.executionId
		processDefinitionKey=process-definition.key activityId=activity-instance.activityId failedActivityId=job.failedActivityId
		withRetriesLeft=flag noRetriesLeft=flag executable=flag timers=flag messages=flag withException=flag
		exceptionMessage=job.exceptionMessage active=flag suspended=flag withoutTenantId=flag jobDefinitionId=job.jobDefinitionId`,
	sorts: "jobId=- processInstanceId=- processDefinitionKey=processDefinitionKey jobRetries=retries jobDueDate=dueDate jobPriority=priority",
}, {
	path:    "/incident",
	filters: ofInstance + ofIncident + incidentLinks + "incidentTimestampBefore=date incidentTimestampAfter=date",
	sorts:   "incidentId=- incidentMessage=incidentMessage incidentTimestamp=incidentTimestamp incidentType=incidentType activityId=activityId",
}, {
	path: "/event-subscription",
	filters: `eventSubscriptionId=event-subscription.id eventName=event-subscription.eventName eventType='message|signal|compensate|conditional
		executionId=event-subscription.executionId processInstanceId=process-instance.id activityId=event-subscription.activityId
		tenantIdIn='acme|beta withoutTenantId=flag`,
	sorts: "created=createdDate tenantId=tenantId",
}, {
	path: "/deployment", always: map[string]string{"source": source},
	filters: "id=deployment.id name='walk|other nameLike='walk|other before=date after=date tenantIdIn='acme|beta withoutTenantId=flag",
	sorts:   "id=- name=name deploymentTime=deploymentTime tenantId=tenantId",
}, {
	path: "/process-definition", always: map[string]string{"resourceNameLike": resourcePattern},
	filters: `processDefinitionId=process-definition.id processDefinitionIdIn=process-definition.id key=process-definition.key
		keysIn=process-definition.key keyLike=process-definition.key name=process-definition.name nameLike=process-definition.name
		deploymentId=deployment.id version='1|2 latestVersion=flag latestVersion=flag versionTag='v1|v2 active=flag suspended=flag
		tenantIdIn='acme|beta withoutTenantId=flag category=process-definition.category resourceName=process-definition.resource`,
	sorts: "id=- key=key name=name version=version tenantId=tenantId versionTag=versionTag",
}, {
	path: "/history/process-instance", posts: true,
	filters: byKey + byPeriod + `processInstanceId=process-instance.id processInstanceIds=process-instance.id
		processDefinitionId=process-definition.id processInstanceBusinessKey='k1|k2 processInstanceBusinessKeyLike='k1|k2
		rootProcessInstances=flag superProcessInstanceId=process-instance.id subProcessInstanceId=process-instance.id withIncidents=flag
		incidentStatus='open|resolved active=flag suspended=flag completed=flag externallyTerminated=flag internallyTerminated=flag
		tenantIdIn='acme|beta withoutTenantId=flag executedActivityIdIn=activity-instance.activityId
		activeActivityIdIn=activity-instance.activityId variables=variables`,
	sorts: `instanceId=- businessKey=businessKey startTime=startTime endTime=endTime duration=durationInMillis
		definitionKey=processDefinitionKey definitionVersion=processDefinitionVersion`,
}, {
	path: "/history/activity-instance", posts: true,
	filters: ofInstance + byPeriod + `activityInstanceId=activity-instance.id activityId=activity-instance.activityId
		activityName=activity-instance.activityName activityType=activity-instance.activityType taskAssignee='ada|bob
		executionId=external-task.executionId canceled=flag completeScope=flag withoutTenantId=flag`,
	sorts: `activityInstanceId=- activityId=activityId activityName=activityName activityType=activityType startTime=startTime
		endTime=endTime duration=durationInMillis`,
}, {
	path: "/history/variable-instance", posts: true, always: serialized,
	filters: ofInstance + `processInstanceIdIn=process-instance.id processDefinitionKey=process-definition.key
		variableName=variable-instance.name variableNameLike=variable-instance.name variableNameIn=variable-instance.name
		variableTypeIn='string|integer|boolean executionIdIn=variable-instance.executionId activityInstanceIdIn=activity-instance.id includeDeleted=flag`,
	sorts: "instanceId=- variableName=name",
}, {
	path:    "/history/incident",
	filters: ofInstance + ofIncident + incidentLinks + "open=flag resolved=flag deleted=flag createTimeBefore=date createTimeAfter=date",
	sorts:   "incidentId=- createTime=createTime endTime=endTime incidentType=incidentType activityId=activityId",
}, {
	path: "/history/external-task-log", posts: true,
	filters: ofInstance + byPriority + `externalTaskId=external-task.id topicName=external-task.topicName workerId='w1|w2 errorMessage='boom|refused
		activityIdIn=external-task.activityId executionIdIn=external-task.executionId processDefinitionKey=process-definition.key
		creationLog=flag failureLog=flag successLog=flag deletionLog=flag`,
	sorts: "timestamp=timestamp externalTaskId=- retries=retries priority=priority topicName=topicName workerId=workerId activityId=activityId",
}}
