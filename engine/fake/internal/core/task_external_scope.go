package core

import "github.com/taskrig/taskrig/internal/value"

// externalTaskObject is an external task as error definitions and mappings see it.
type externalTaskObject ExternalTask

func (t *externalTaskObject) Property(name string) (value.Value, bool) {
	switch name {
	case "id":
		return value.OfString(t.ID.String()), true
	case "topicName":
		return value.OfString(*t.Topic), true
	case "workerId":
		return nullableString(t.WorkerID), true
	case "errorMessage":
		return nullableString(t.ErrorMessage), true
	case "errorDetails":
		return nullableString(t.ErrorDetails), true
	case "retries":
		if t.Retries == nil {
			return value.Value{}, true
		}
		return value.OfInteger(int32(*t.Retries)), true
	case "priority":
		return value.OfLong(t.Priority), true
	case "lockExpirationTime":
		return nullableDate(t.LockExpiration), true
	case "createTime":
		return nullableDate(t.CreateTime), true
	case "activityId":
		return value.OfString(t.ActivityInstance.Activity.ID), true
	case "activityInstanceId":
		return value.OfString(t.ActivityInstance.Key()), true
	case "executionId":
		return value.OfString(t.Execution.ID.String()), true
	case "businessKey":
		return nullableString(t.Instance.BusinessKey), true
	}
	return t.Instance.property(name)
}
