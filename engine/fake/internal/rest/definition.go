package rest

import (
	"slices"
	"strings"

	"github.com/taskrig/taskrig/engine/fake/internal/core"
	"github.com/taskrig/taskrig/engine/fake/internal/jackson"
)

type definition = *core.Definition

// definitionPaths are the three ways to name a definition. Only an id may name none without an error.
var definitionPaths = []struct {
	pattern string
	find    func(*Call) (definition, error)
}{
	{"/process-definition/{id}", func(c *Call) (definition, error) { return c.engine.Definition(c.path.id()), nil }},
	{"/process-definition/key/{key}", func(c *Call) (definition, error) { return latestDefinition(c, " and no tenant-id") }},
	{"/process-definition/key/{key}/tenant-id/{tenant-id}", func(c *Call) (definition, error) { return latestDefinition(c, " and tenant-id: ") }},
}

func latestDefinition(c *Call, tenantWords string) (definition, error) {
	key, tenant := c.path.values[0], c.path.values[1]
	if d := c.engine.LatestDefinition(key, tenant); d != nil {
		return d, nil
	}
	return nil, thrown(notFound, restException, "No matching process definition with key: %s%s%s", key, tenantWords, tenant)
}

func definitionRoutes() []route {
	routes := definitions.routes("/process-definition", "GET")
	for _, path := range definitionPaths {
		on := func(handle func(*Call, definition) error) func(*Call) error {
			return func(c *Call) error {
				d, err := path.find(c)
				if err != nil {
					return err
				}
				return handle(c, d)
			}
		}
		routes = append(routes,
			view("GET "+path.pattern, on(getDefinition)),
			view("GET "+path.pattern+"/xml", on(getDefinitionXML)),
			command("POST "+path.pattern+"/start", on(startInstance)).producing(jsonType),
		)
	}
	return routes
}

var definitions = table[definition]{
	rows: (*core.Engine).Definitions,
	age:  func(d definition) core.ID { return core.ParseID(d.ID[strings.LastIndexByte(d.ID, ':')+1:]) },
	columns: columns[definition]{
		{"id", func(d definition) cell { return text(d.ID) }},
		{"key", func(d definition) cell { return text(d.Key) }},
		{"category", func(d definition) cell { return nonEmpty(d.Model.Model.TargetNamespace) }},
		{"description", func(d definition) cell { return nonEmpty(d.Model.Root.Documentation) }},
		{"name", definitionName},
		{"version", func(d definition) cell { return number(d.Version) }},
		{"resource", func(d definition) cell { return text(d.Resource.Name) }},
		{"deploymentId", func(d definition) cell { return id(d.Deployment.ID) }},
		{"diagram", diagram},
		{"suspended", func(definition) cell { return boolean(false) }},
		{"tenantId", func(d definition) cell { return nonEmpty(d.Tenant) }},
		{"versionTag", versionTag},
		{"historyTimeToLive", func(d definition) cell { return numberOrNull(d.Model.HistoryTimeToLive) }},
		{"startableInTasklist", func(d definition) cell { return boolean(d.Model.StartableInTasklist) }},
	},
	hidden: columns[definition]{
		{"deployTime", func(d definition) cell { return date(d.Deployment.Time) }},
	},
	filters: filters{
		"processDefinitionId":    is("id"),
		"processDefinitionIdIn":  in("id"),
		"key":                    is("key"),
		"keysIn":                 in("key"),
		"keyLike":                like("key"),
		"category":               is("category"),
		"categoryLike":           like("category"),
		"name":                   is("name"),
		"nameLike":               likeFolded("name"),
		"deploymentId":           is("deploymentId"),
		"deployedAfter":          after("deployTime"),
		"deployedAt":             at("deployTime"),
		"version":                comparing(intArgument, "version", equal),
		"resourceName":           is("resource"),
		"resourceNameLike":       like("resource"),
		"active":                 whenFalse("suspended").unless("suspended"),
		"suspended":              whenTrue("suspended"),
		"tenantIdIn":             tenantIn("includeProcessDefinitionsWithoutTenantId"),
		"withoutTenantId":        whenNull("tenantId"),
		"versionTag":             is("versionTag").unless("withoutVersionTag"),
		"versionTagLike":         like("versionTag"),
		"withoutVersionTag":      whenNull("versionTag"),
		"startableInTasklist":    whenTrue("startableInTasklist"),
		"notStartableInTasklist": whenFalse("startableInTasklist"),

		"includeProcessDefinitionsWithoutTenantId": modifier,
	},
	joins: []join[definition]{
		{filters{"latestVersion": {takes: flagArgument}}, func(c *Call, _ arguments) ([]predicate[definition], error) {
			return []predicate[definition]{func(d definition) bool { return c.engine.LatestDefinition(d.Key, d.Tenant) == d }}, nil
		}},
		having(&incidents, incidentsOfDefinition, incidentJoinFilters),
	},
	check: func(args *arguments) error {
		if version, ok := args.get("version"); ok && version.number <= 0 {
			return engineError(core.EngineException, "version is not greater than 0")
		}
		if args.has("latestVersion") && (args.has("processDefinitionId") || args.has("version") || args.has("deploymentId")) {
			return engineError(core.EngineException,
				"Calling latest() can only be used in combination with key(String) and keyLike(String) or name(String) and nameLike(String)")
		}
		return nil
	},
	sortKeys: sortKeys(nil, "category", "key", "id", "name", "version", "deploymentId", "deployTime", "tenantId", "versionTag"),
}

func definitionName(d definition) cell { return text(d.Model.Name).onlyIf(d.Model.Root.HasName) }

func versionTag(d definition) cell { return text(d.Model.VersionTag).onlyIf(d.Model.HasVersionTag) }

func incidentsOfDefinition(engine *core.Engine, d definition) []incident {
	return slices.DeleteFunc(slices.Collect(engine.Incidents()), func(i incident) bool { return i.Definition != d })
}

// diagram names the image that was deployed beside a model.
func diagram(d definition) cell {
	if len(d.Deployment.Resources) == 1 {
		return cell{}
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(d.Resource.Name, "bpmn20.xml"), "bpmn")
	for _, extension := range [...]string{"png", "jpg", "gif", "svg"} {
		for _, name := range [...]string{stem + d.Key + "." + extension, stem + extension} {
			if slices.ContainsFunc(d.Deployment.Resources, func(r core.Resource) bool { return r.Name == name }) {
				return text(name)
			}
		}
	}
	return cell{}
}

func noSuchDefinition(c *Call) error {
	return wrapped(&core.Error{}, notFound, invalidRequest, "No matching definition with id "+c.path.id())
}

func getDefinition(c *Call, d definition) error {
	if d == nil {
		return noSuchDefinition(c)
	}
	return c.answerJSON(definitions.columns.appendObject(c.Body, d))
}

func getDefinitionXML(c *Call, d definition) error {
	if d == nil {
		return noSuchDefinition(c)
	}
	body := jackson.AppendString(append(c.Body, `{"id":`...), d.ID)
	body = jackson.AppendString(append(body, `,"bpmn20Xml":`...), string(d.Resource.Data))
	return c.answerJSON(append(body, '}'))
}
