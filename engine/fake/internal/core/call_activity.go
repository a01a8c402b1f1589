package core

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/taskrig/taskrig/internal/bpmn"
	"github.com/taskrig/taskrig/internal/value"
)

// callActivity starts another process and waits for its end. A stub can stand in for one that is not deployed.
type callActivity struct{ passThrough }

func (callActivity) execute(x *Execution) {
	e, call, s := x.engine(), x.at.Model.Call, x.here()
	variables, businessKey := x.collectInputs(call.In, call.BusinessKey)
	if call.VariableMapping != nil {
		must(s.run(call.VariableMapping))
	}
	key := s.calledKey(call.Key)
	d, absent := s.findCalled(call, key)
	if d == nil {
		if _, err := s.standIn(s.need(CalledProcess, "called process", key), absent); err != nil {
			x.raise(err)
		} else {
			x.leave()
		}
		return
	}
	caller := x.Instance
	if caller.depth >= maxCallDepth {
		fail(unsupported("calls are nested more than %d deep at %s", maxCallDepth, x.at))
	}
	p := e.newInstance(d, d.process.activity(d.Model.Root.Initial), businessKey)
	p.caller, p.Super, p.RootInstance, p.depth = x, caller, caller.RootInstance, caller.depth+1
	if p.StartActivity == nil {
		fail(errNoInitial)
	}
	if p.Tenant == "" {
		p.Tenant = caller.Tenant
	}
	x.called = p
	x.chronicle(x.at)
	p.Root.launch(variables)
}

func (s *site) calledKey(source *bpmn.Expr) string {
	key := must(s.eval(source))
	if !key.IsNull() && key.Kind() != value.String {
		fail(exception(ClassCast, "Cannot cast '%s' to String", key))
	}
	return key.String()
}

// findCalled returns the definition that a call is bound to, or else Camunda's error.
func (s *site) findCalled(call *bpmn.Call, key string) (*Definition, *Error) {
	if call.Case {
		return nil, nil
	}
	tenant := s.definition.Tenant
	if call.TenantID != nil {
		if tenant = ""; call.TenantID.Text != "" {
			tenant = *cmp.Or(s.text(call.TenantID), new(""))
		}
	}
	versions := s.engine.versions[lineage{key, tenant}]
	absent := func(format string, args ...any) *Error {
		return exception(NullValue, "no processes deployed with key "+format+": processDefinition is null", args...)
	}
	switch call.Binding {
	case bpmn.Deployment:
		deployment := s.definition.Deployment
		if d := deployment.definition(key); d != nil {
			return d, nil
		}
		return nil, absent("= '%s' in deployment = '%s'", key, deployment.ID)
	case bpmn.Version:
		version := s.calledVersion(call.Version)
		if d := only(versions, "version", version, func(d *Definition) string { return strconv.Itoa(d.Version) }); d != nil {
			return d, nil
		}
		return nil, absent("= '%s', version = '%s' and tenant-id = '%s'", key, orNull(version), nullIfEmpty(tenant))
	case bpmn.VersionTag:
		tag := s.calledVersionTag(call.VersionTag)
		if d := only(versions, "versionTag", tag, func(d *Definition) string { return d.Model.VersionTag }); d != nil {
			return d, nil
		}
		return nil, absent("= '%s', versionTag = '%s' and tenant-id = '%s'", key, orNull(tag), nullIfEmpty(tenant))
	}
	if d := last(versions); d != nil {
		return d, nil
	}
	return nil, absent("'%s' and tenant-id '%s'", key, nullIfEmpty(tenant))
}

func (s *site) calledVersion(source *bpmn.Expr) *string {
	version := must(s.eval(source))
	switch {
	case version.IsNull():
		return nil
	case version.Kind() != value.String && version.Kind() != value.Integer:
		fail(engineError("It is not possible to transform '%s' into an integer.", version))
	}
	return new(strconv.Itoa(parseInt(version.String())))
}

func (s *site) calledVersionTag(source *bpmn.Expr) *string {
	tag := must(s.eval(source))
	switch {
	case tag.IsNull():
		return nil
	case tag.Kind() != value.String:
		fail(engineError("It is not possible to transform '%s' into a string.", tag))
	}
	return new(tag.Text())
}

// only returns the one version whose property has the wanted value, or nil if there is none. A nil value matches all.
func only(versions []*Definition, property string, wanted *string, of func(*Definition) string) *Definition {
	matches := slices.DeleteFunc(slices.Clone(versions), func(d *Definition) bool { return wanted != nil && of(d) != *wanted })
	if len(matches) <= 1 {
		return last(matches)
	}
	if wanted != nil {
		fail(engineError("ENGINE-03045 There are '%d' results for a process definition with key '%s', %s '%s' and tenant-id '%s'.",
			len(matches), matches[0].Key, property, *wanted, nullIfEmpty(matches[0].Tenant)))
	}
	return nil
}

// receiveOutputs gives the call activity at x what it takes from the root of the called process.
func (x *Execution) receiveOutputs(called *Execution) {
	call := x.at.Model.Call
	var shared, local Vars
	for _, mapping := range call.Out {
		if !mapping.Local {
			shared = called.collect(shared, mapping, false, x)
		}
	}
	for _, mapping := range call.Out {
		if mapping.Local {
			local = called.collect(local, mapping, false, x)
		}
	}
	x.setVariables(slices.DeleteFunc(shared, func(v Var) bool {
		return v.Name == totalInstances || v.Name == activeInstances || v.Name == completedInstances
	}), false)
	x.setVariables(local, true)
}
