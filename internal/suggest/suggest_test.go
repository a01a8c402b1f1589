package suggest_test

import (
	"fmt"

	"github.com/taskrig/taskrig/internal/suggest"
)

func ExampleNear() {
	topics := []string{"send-mail", "charge-card"}
	fmt.Println("no such topic" + suggest.Near("send-mial", topics))
	fmt.Println("no such topic" + suggest.Near("archive", topics[:1]))
	// Output:
	// no such topic; did you mean "send-mail"?
	// no such topic; there is only "send-mail"
}
