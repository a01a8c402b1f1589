package scenarios

// The collector paces itself by the live heap. That of a test binary is near
// empty, so it would run after every twenty scenarios, and slow a sweep by a
// fifth. This counts as live, although its pages are never touched.
var headroom = make([]byte, 8<<20)
