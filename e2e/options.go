package e2e

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/testcontainers/testcontainers-go"
)

// WithoutJobExecutor makes jobs, and so timers, wait until a request executes them.
func WithoutJobExecutor() testcontainers.CustomizeRequestOption {
	return WithSettings(map[string]any{
		"camunda.bpm.job-execution.enabled":  false,
		"operaton.bpm.job-execution.enabled": false,
	})
}

// WithSettings adds Spring settings, by their dotted names, to those given before.
func WithSettings(settings map[string]any) testcontainers.CustomizeRequestOption {
	const variable = "SPRING_APPLICATION_JSON"
	return func(request *testcontainers.GenericContainerRequest) error {
		merged := map[string]any{}
		if earlier := request.Env[variable]; earlier != "" {
			if err := json.Unmarshal([]byte(earlier), &merged); err != nil {
				return fmt.Errorf("read %s: %w", variable, err)
			}
		}
		maps.Copy(merged, settings)
		text, err := json.Marshal(merged)
		if err != nil {
			return fmt.Errorf("write %s: %w", variable, err)
		}
		return testcontainers.WithEnv(map[string]string{variable: string(text)})(request)
	}
}
