// Package spring reads the application.yaml of a worker that was written with
// Camunda's Spring Boot starter and viadee's retry aspect.
//
// It reads the keys under camunda.bpm.client and
// de.viadee.bpm.camunda.external-task.retry-config, and no others. As in Spring,
// keys may be nested or dotted, in kebab, camel or snake case; values may hold
// ${NAME:default}; and SPRING_PROFILES_ACTIVE chooses among a file's documents.
package spring

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/worker"
)

// A Config is what a file says about a worker.
type Config struct {
	// BaseURL is the engine's address.
	BaseURL string

	// Options are for [worker.New]. Those of a subscription apply once its topic
	// has a handler.
	Options []worker.Option

	auth engine.Option // which prints as an address, not as a password
}

// Client returns a client for the configured engine, with any credentials.
func (c Config) Client(options ...engine.Option) *engine.Client {
	if c.auth != nil {
		options = append([]engine.Option{c.auth}, options...)
	}
	return engine.NewClient(c.BaseURL, options...)
}

// Load reads a YAML file.
func Load(path string) (Config, error) {
	file, err := os.Open(path)
	if err != nil {
		return Config{}, err
	}
	defer file.Close()
	config, err := Read(file)
	if err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}

const maxFileSize = 1 << 20

// Read reads up to 1 MiB of YAML. Its error names every key that is unknown or
// has an unusable value, with its line.
func Read(r io.Reader) (Config, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	if err != nil {
		return Config{}, err
	}
	if len(text) > maxFileSize {
		return Config{}, errors.New("the configuration is larger than 1 MiB")
	}
	properties, err := readProperties(text)
	if err != nil {
		return Config{}, err
	}
	return bind(properties)
}
