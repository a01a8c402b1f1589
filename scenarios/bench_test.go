package scenarios_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taskrig/taskrig/scenarios"
)

func BenchmarkThirtyIdleDays(b *testing.B) {
	for b.Loop() {
		s := scenarios.New(b, mailModel)
		s.Worker().Handle("send-mail", returning(nil))
		s.Advance(30 * 24 * time.Hour)
		s.Close()
	}
}

func BenchmarkInstances(b *testing.B) {
	for _, n := range []int{100, 1000, 10_000} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			g := NewWithT(b)
			for b.Loop() {
				s := scenarios.New(b, mailModel)
				s.Worker().Handle("send-mail", returning(errDown))
				instances := make([]*scenarios.Instance, n)
				for i := range instances {
					instances[i] = writeMail(s)
				}
				s.Advance(time.Hour)
				for _, p := range instances {
					g.Expect(p).To(scenarios.HaveIncident("SendMail"))
				}
				s.Close()
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/instance")
		})
	}
}

// quietly keeps a sweep's matrix out of a benchmark's output.
type quietly struct{ *testing.B }

func (quietly) Logf(string, ...any) {}

func BenchmarkSweep(b *testing.B) {
	b.Run("mail", func(b *testing.B) {
		for b.Loop() {
			scenarios.Sweep(quietly{b}, func(s *scenarios.Scenario) {
				s.Worker().Handle("send-mail", new(mailer).Handle)
				writeMail(s)
			}, mailModel)
		}
	})
	b.Run("tasks=50", func(b *testing.B) {
		var elements strings.Builder
		ids := []string{"S"}
		for i := range 50 {
			ids = append(ids, fmt.Sprint("t", i))
			elements.WriteString(external(ids[i+1]))
		}
		chain := definitions(process("p", elements.String(), strings.Join(ids, ">")))
		for b.Loop() {
			scenarios.Sweep(quietly{b}, func(s *scenarios.Scenario) {
				for _, topic := range ids[1:] {
					s.Worker().Handle(topic, returning(nil))
				}
				s.Start("p", nil)
			}, chain)
		}
	})
}
