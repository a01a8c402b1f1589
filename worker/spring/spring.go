// Package spring reads the application.yaml of a worker that was written with
// Camunda's Spring Boot starter and viadee's retry aspect.
//
// It reads the keys under camunda.bpm.client and
// de.viadee.bpm.camunda.external-task.retry-config, and no others. As in Spring,
// keys may be nested or dotted, in kebab, camel or snake case; values may hold
// ${NAME:default}; the active profiles choose documents and files; and an
// environment variable such as CAMUNDA_BPM_CLIENT_BASEURL overrides them all.
package spring

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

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

// Load reads a file such as application.yaml, and then any application-PROFILE.yaml
// (or .yml) of the active profiles beside it.
func Load(path string) (Config, error) {
	file, err := os.Open(path)
	if err != nil {
		return Config{}, err
	}
	defer file.Close()
	config, err := read(file, func(profile string) ([]properties, error) { return readProfileFile(path, profile) })
	if err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}

// Read reads up to 1 MiB of YAML. Its error names every key that is unknown or
// has an unusable value, with its line.
func Read(r io.Reader) (Config, error) {
	return read(r, func(string) ([]properties, error) { return nil, nil })
}

func read(r io.Reader, readProfile func(name string) ([]properties, error)) (Config, error) {
	documents, err := readDocuments(r, "")
	if err != nil {
		return Config{}, err
	}
	active, err := activeProfiles(documents)
	if err != nil {
		return Config{}, err
	}
	for _, profile := range active {
		more, err := readProfile(profile)
		if err != nil {
			return Config{}, err
		}
		documents = append(documents, more...)
	}
	all, err := active.choose(documents)
	if err != nil {
		return Config{}, err
	}
	return bind(append(all, all.overrides()...))
}

func readProfileFile(mainPath, profile string) ([]properties, error) {
	stem := strings.TrimSuffix(mainPath, filepath.Ext(mainPath)) + "-" + profile
	file, err := os.Open(stem + ".yml")
	if errors.Is(err, fs.ErrNotExist) {
		file, err = os.Open(stem + ".yaml")
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	name := filepath.Base(file.Name())
	documents, err := readDocuments(file, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return documents, nil
}
