package mail_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/e2e"
	"github.com/taskrig/taskrig/engine"
	"github.com/taskrig/taskrig/examples/mail"
	"github.com/taskrig/taskrig/scenarios"
)

// TASKRIG_ENGINE=camunda runs the whole suite in one container.
func TestMain(m *testing.M) { e2e.Main(m) }

func TestMail(t *testing.T) {
	RegisterFailHandler(Fail)
	suite, reporter := GinkgoConfiguration()
	reporter.Verbose = testing.Verbose() && !reporter.VeryVerbose && !reporter.Succinct
	RunSpecs(t, "Mail", suite, reporter)
}

var (
	hello      = engine.Vars{"recipient": "ada@example.org", "content": "Hello"}
	errRefused = errors.New("connection refused")
)

// mailerFunc makes a Mailer of a function.
type mailerFunc func(context.Context, mail.Mail) (string, error)

func (f mailerFunc) Send(ctx context.Context, m mail.Mail) (string, error) { return f(ctx, m) }

var brokenMailer = mailerFunc(func(context.Context, mail.Mail) (string, error) { return "", errRefused })

// An outbox is a Mailer that knows one recipient, and keeps what it is given.
type outbox struct {
	mu   sync.Mutex
	down bool
	sent []mail.Mail
}

func (o *outbox) Send(ctx context.Context, m mail.Mail) (string, error) {
	if err := scenarios.FaultPoint(ctx, "smtp"); err != nil {
		return "", err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.down:
		return "", errRefused
	case m.Recipient != "ada@example.org":
		return "", fmt.Errorf("%w: no such mailbox", mail.ErrUnknownRecipient)
	}
	o.sent = append(o.sent, m)
	return fmt.Sprint("mail-", len(o.sent)), nil
}

func (o *outbox) SetDown(down bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.down = down
}

func (o *outbox) Sent() []mail.Mail {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.sent)
}
