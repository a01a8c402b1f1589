package mail

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"mime/quotedprintable"
	"net"
	netmail "net/mail"
	"net/smtp"
	"net/textproto"
	"slices"
	"time"
)

// SMTP is a Mailer that hands each mail to a server, with TLS if it is offered.
type SMTP struct {
	Server string // host:port
	From   string
	Auth   smtp.Auth // optional
}

// Replies to RCPT that blame the address: no such mailbox, not local, bad name.
var unknownRecipientCodes = []int{550, 551, 553}

// Send implements [Mailer].
func (s SMTP) Send(ctx context.Context, m Mail) (id string, err error) {
	to, err := netmail.ParseAddress(m.Recipient)
	if err != nil {
		return "", fmt.Errorf("%w: it is not a mail address", ErrUnknownRecipient)
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.Server)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	client, err := s.greet(conn)
	if err != nil {
		return "", fmt.Errorf("greet %s: %w", s.Server, err)
	}
	if err := client.Rcpt(to.Address); err != nil {
		if reply, ok := errors.AsType[*textproto.Error](err); ok && slices.Contains(unknownRecipientCodes, reply.Code) {
			return "", fmt.Errorf("%w: %s", ErrUnknownRecipient, reply.Msg)
		}
		return "", fmt.Errorf("name the recipient: %w", err)
	}
	id = rand.Text() + "@mail.invalid"
	if err := s.transmit(client, id, to, m.Content); err != nil {
		return "", fmt.Errorf("transmit the mail: %w", err)
	}
	_ = client.Quit() // the mail is accepted: failing now would send it again
	return id, nil
}

func (s SMTP) greet(conn net.Conn) (*smtp.Client, error) {
	host, _, _ := net.SplitHostPort(s.Server) // it was dialled, so it is valid
	client, err := smtp.NewClient(conn, host)
	if err != nil {
		return nil, err
	}
	if offered, _ := client.Extension("STARTTLS"); offered {
		if err := client.StartTLS(&tls.Config{ServerName: host}); err != nil {
			return nil, err
		}
	}
	if s.Auth != nil {
		if err := client.Auth(s.Auth); err != nil {
			return nil, err
		}
	}
	return client, client.Mail(s.From)
}

func (s SMTP) transmit(client *smtp.Client, id string, to *netmail.Address, content string) error {
	data, err := client.Data()
	if err != nil {
		return err
	}
	_, headerErr := fmt.Fprintf(data, "From: %s\r\nTo: %s\r\nDate: %s\r\nMessage-ID: <%s>\r\nSubject: A mail for you\r\n"+
		"MIME-Version: 1.0\r\nContent-Type: text/plain; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n",
		s.From, to, time.Now().Format(time.RFC1123Z), id)
	body := quotedprintable.NewWriter(data)
	_, bodyErr := io.WriteString(body, content)
	return errors.Join(headerErr, bodyErr, body.Close(), data.Close())
}
