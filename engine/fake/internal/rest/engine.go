package rest

func engineRoutes() []route {
	fixed := func(answer string) func(*Call) error {
		return func(c *Call) error { return c.answerJSON(append(c.Body, answer...)) }
	}
	return []route{
		view("GET /version", fixed(`{"version":"7.24.0"}`)),
		view("GET /engine", fixed(`[{"name":"default"}]`)),
	}
}
