package bpmn

// A Diagram holds a file's drawing, also of processes that are not executable.
// A collapsed subprocess may have a plane of its own.
type Diagram struct {
	Planes []Plane
}

// A Plane is one drawing, of the process, collaboration or subprocess with the given ID.
type Plane struct {
	ID     string
	Shapes []Shape
	Edges  []Edge
}

// A Shape is where an XML element is drawn.
type Shape struct {
	ID      string // of the element that is drawn
	Tag     string // its XML name, such as "serviceTask", "participant", "lane" or "textAnnotation"
	Text    string // its name, or an annotation's text
	Process string // the id of the process that holds it, or that a participant stands for
	Bounds  Bounds
	Label   *Bounds

	Trigger          Trigger
	NonInterrupting  bool
	TriggeredByEvent bool
	ForCompensation  bool
	Loop             string // "", "parallel", "sequential" or "standard"
	Expanded         bool
	Vertical         bool   // a pool or lane
	MarkerVisible    bool   // an exclusive gateway's X
	Fill, Stroke     string // the modeler's colours, unchecked
}

// An Edge is where a connection is drawn.
type Edge struct {
	ID          string
	Tag         string // such as "sequenceFlow", "messageFlow" or "association"
	Text        string
	Process     string
	Points      []Point
	Label       *Bounds
	Default     bool
	Conditional bool // has a condition and leaves an activity
}

type Point struct{ X, Y float64 }

type Bounds struct{ X, Y, Width, Height float64 }
