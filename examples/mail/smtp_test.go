package mail_test

import (
	"io"
	"mime/quotedprintable"
	"net"
	netmail "net/mail"

	"github.com/emersion/go-smtp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/examples/mail"
)

// postOffice is a mail server that knows one recipient, and one whose mailbox is busy.
type postOffice struct{ contents chan string }

func (postOffice) Reset()                               {}
func (postOffice) Logout() error                        { return nil }
func (postOffice) Mail(string, *smtp.MailOptions) error { return nil }

func (postOffice) Rcpt(to string, _ *smtp.RcptOptions) error {
	switch to {
	case "ada@example.org":
		return nil
	case "busy@example.org":
		return &smtp.SMTPError{Code: 450, Message: "try again later"}
	}
	return &smtp.SMTPError{Code: 550, Message: "no such mailbox"}
}

func (o postOffice) Data(r io.Reader) error {
	message, err := netmail.ReadMessage(r)
	if err != nil {
		return err
	}
	content, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	o.contents <- string(content)
	return err
}

var _ = Describe("The SMTP mailer", func() {
	var office postOffice
	var mailer mail.SMTP

	BeforeEach(func() {
		office = postOffice{make(chan string, 1)}
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return office, nil }))
		go server.Serve(listener) //nolint:errcheck // it ends when the listener is closed
		DeferCleanup(listener.Close)
		mailer = mail.SMTP{Server: listener.Addr().String(), From: "process@example.org"}
	})

	It("delivers any text", func(ctx SpecContext) {
		Expect(mailer.Send(ctx, mail.Mail{Recipient: "Ada <ada@example.org>", Content: "Grüße\r\n.\r\nQUIT"})).NotTo(BeEmpty())
		Expect(office.contents).To(Receive(Equal("Grüße\r\n.\r\nQUIT\r\n")))
	})

	DescribeTable("blames the address only when it is at fault", func(ctx SpecContext, recipient string, want OmegaMatcher) {
		_, err := mailer.Send(ctx, mail.Mail{Recipient: recipient, Content: "Hello"})
		Expect(err).To(want)
		Expect(office.contents).NotTo(Receive())
	},
		Entry("no such mailbox", "nobody@example.org", MatchError(mail.ErrUnknownRecipient)),
		Entry("a header in the address", "ada@example.org\r\nBcc: all@example.org", MatchError(mail.ErrUnknownRecipient)),
		Entry("a busy mailbox", "busy@example.org", And(HaveOccurred(), Not(MatchError(mail.ErrUnknownRecipient)))),
	)
})
