// Package mail is a worker project as you would write it: the handler of the
// process in mail.bpmn, a mailer behind an interface, and specs of what happens
// when things go wrong.
package mail

import (
	"context"
	"errors"

	"github.com/taskrig/taskrig/worker"
)

// Topic is the topic of the task that sends a mail.
const Topic = "send-mail"

// A Mail is what the user wrote.
type Mail struct {
	Recipient string `json:"recipient"`
	Content   string `json:"content"`
}

// A Mailer sends a mail and returns its id.
type Mailer interface {
	Send(ctx context.Context, m Mail) (id string, err error)
}

// ErrUnknownRecipient is a Mailer's answer for an address that reaches nobody.
var ErrUnknownRecipient = errors.New("unknown recipient")

// Handler sends the mail of a task. It holds business logic only: retries,
// locks and reporting are the worker's.
func Handler(mailer Mailer) worker.Handler {
	return func(ctx context.Context, task *worker.Task) error {
		var m Mail
		if err := task.Decode(&m); err != nil {
			return worker.Incident(err) // retrying cannot help
		}
		if m.Recipient == "" || m.Content == "" {
			return worker.Incident(errors.New("a mail needs a recipient and content"))
		}
		id, err := mailer.Send(ctx, m)
		if errors.Is(err, ErrUnknownRecipient) {
			return worker.BPMNError("unknown-recipient", err.Error())
		}
		if err != nil {
			return err // any other error, or a panic, follows the task's retry cycle
		}
		task.Set("mailId", id)
		return nil // completes the task
	}
}
