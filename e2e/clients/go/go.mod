module github.com/taskrig/taskrig/e2e/clients/go

go 1.26.8

require github.com/citilinkru/camunda-client-go/v3 v3.5.0
