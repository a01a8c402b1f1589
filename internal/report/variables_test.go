package report

import (
	"strings"
	"testing"

	"github.com/taskrig/taskrig/engine"
)

func TestWhatIsNamedLikeACredentialIsHidden(t *testing.T) {
	type object = map[string]any
	for _, c := range []struct {
		name  string
		value any
		want  string
	}{
		{"smtpPassword", "hunter2", `(hidden)`},
		{"API_KEY", 1234, `(hidden)`},
		{"businessKey", "the password is wrong", `"the password is wrong"`},
		{"words", []string{"token", "kept"}, `["token","kept"]`},
		{"request", object{"headers": []any{object{"Authorization": "Bearer x"}}, "id": int64(9007199254740993)},
			`{"headers":[{"Authorization":(hidden)}],"id":9007199254740993}`},
		{"account", object{"credentials": object{"pin": 1}, "kind": "token", "user": "ada"}, `{"credentials":(hidden),"kind":"token","user":"ada"}`},
		{"payload", `{"access_token" : "x", "scope": "all"}`, `"{"access_token":(hidden), "scope": "all"}"`},
		{"cut", `{"secret": "x`, `"{"secret":(hidden)"`},
		{"long", object{"secret": strings.Repeat("x", 2*maxText), "token": "x"}, `{"secret":(hidden),"token":(hidden)}`},
	} {
		value, err := engine.ValueOf(c.value)
		if got := variableText(c.name, value); err != nil || got != c.want {
			t.Errorf("%s shows as %.100s (error: %v), want %s", c.name, got, err, c.want)
		}
	}
}
