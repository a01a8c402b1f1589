package core

import (
	"iter"
	"slices"
	"strconv"

	"github.com/taskrig/taskrig/internal/bpmn"
)

// A Deployment is a set of files that were deployed together.
type Deployment struct {
	ID           ID
	Name, Source *string
	Tenant       string
	Time         Time
	Resources    []Resource
	Definitions  []*Definition
}

// A Resource is a deployed file.
type Resource struct {
	ID      ID
	Name    string
	Data    []byte
	Program *Program // nil unless it is BPMN
}

// A Definition is one version of a process.
type Definition struct {
	ID         string
	Key        string
	Version    int
	Tenant     string
	Deployment *Deployment
	Resource   *Resource
	Model      *bpmn.Process
	Deleted    bool // the history may outlive it

	process      *process
	firstJobType ID // the ids of its job definitions follow each other
}

// A DeployRequest is a deployment to be.
type DeployRequest struct {
	Name, Source *string
	Tenant       string
	Resources    []Resource
}

// The repository holds what is deployed. Commands change it last, when nothing can fail any more.
type repository struct {
	deployments []*Deployment
	definitions map[string]*Definition
	versions    map[lineage][]*Definition // oldest first
}

// A lineage is what the versions of a process share.
type lineage struct{ key, tenant string }

func (d *Definition) lineage() lineage { return lineage{d.Key, d.Tenant} }

func (e *Engine) Deployments() iter.Seq[*Deployment] { return slices.Values(e.deployments) }

// Deployment returns a deployment, or nil.
func (e *Engine) Deployment(id ID) *Deployment {
	if i := slices.IndexFunc(e.deployments, func(d *Deployment) bool { return d.ID == id }); i >= 0 {
		return e.deployments[i]
	}
	return nil
}

func (e *Engine) Definitions() iter.Seq[*Definition] {
	return func(yield func(*Definition) bool) {
		for _, deployment := range e.deployments {
			for _, d := range deployment.Definitions {
				if !yield(d) {
					return
				}
			}
		}
	}
}

// Definition returns a definition, or nil.
func (e *Engine) Definition(id string) *Definition { return e.definitions[id] }

// LatestDefinition returns the highest version of a process, or nil.
func (e *Engine) LatestDefinition(key, tenant string) *Definition {
	return last(e.versions[lineage{key, tenant}])
}

func last(versions []*Definition) *Definition {
	if len(versions) == 0 {
		return nil
	}
	return versions[len(versions)-1]
}

// Deploy adds a version of each process in the resources. Its start events replace those of the version before.
func (e *Engine) Deploy(now Time, request DeployRequest) (*Deployment, error) {
	deployment := &Deployment{
		Name: request.Name, Source: request.Source, Tenant: request.Tenant, Time: now, Resources: slices.Clone(request.Resources),
	}
	err := e.do(now, func() {
		e.storeNullable(request.Name, nameColumn)
		e.storeNullable(request.Source, nameColumn)
		e.store(request.Tenant, idColumn)
		deployment.ID = e.nextID()
		for i := range deployment.Resources {
			e.addResource(deployment, &deployment.Resources[i])
		}
		for _, d := range deployment.Definitions {
			e.disarm(e.LatestDefinition(d.Key, d.Tenant))
			e.arm(d)
		}
	})
	if err != nil {
		return nil, err
	}
	if e.definitions == nil {
		e.definitions, e.versions = map[string]*Definition{}, map[lineage][]*Definition{}
	}
	e.deployments = append(e.deployments, deployment)
	for _, d := range deployment.Definitions {
		e.definitions[d.ID] = d
		e.versions[d.lineage()] = append(e.versions[d.lineage()], d)
	}
	return deployment, nil
}

func (e *Engine) addResource(deployment *Deployment, resource *Resource) {
	resource.ID = e.nextID()
	e.store(resource.Name, textColumn)
	if resource.Program == nil {
		return
	}
	for _, p := range resource.Program.processes {
		d := &Definition{
			Key: p.model.ID, Version: 1, Tenant: deployment.Tenant,
			Deployment: deployment, Resource: resource, Model: p.model, process: p,
		}
		if deployment.definition(d.Key) != nil {
			fail(engineError("The deployment contains definitions with the same key '%s' (id attribute), this is not allowed", d.Key))
		}
		if latest := e.LatestDefinition(d.Key, d.Tenant); latest != nil {
			d.Version = latest.Version + 1
		}
		e.store(d.Key, nameColumn)
		e.store(p.model.Name, nameColumn)
		e.store(p.model.VersionTag, idColumn)
		d.ID = qualified(d.Key+":"+strconv.Itoa(d.Version), e.nextID())
		d.firstJobType = e.lastID + 1
		e.lastID += ID(p.jobTypes)
		deployment.Definitions = append(deployment.Definitions, d)
	}
}

func (d *Deployment) definition(key string) *Definition {
	if i := slices.IndexFunc(d.Definitions, func(d *Definition) bool { return d.Key == key }); i >= 0 {
		return d.Definitions[i]
	}
	return nil
}
