package java

import (
	"math"

	"github.com/taskrig/taskrig/internal/value"
)

func comparableMethods() methods {
	return methods{
		"compareTo(Object)": compareTo,
		"hashCode()":        func(c call) (value.Value, error) { return value.OfInteger(c.this.HashCode()), nil },
	}
}

func compareTo(c call) (value.Value, error) {
	if c.args[0].IsNull() {
		return void(value.Unsupported("%s.compareTo(null)", c.this.Class()))
	}
	n, err := value.Compare(c.this, c.args[0])
	return value.OfInteger(int32(n)), err
}

func booleanMethods() methods {
	return methods{"booleanValue()": func(c call) (value.Value, error) { return c.this, nil }}
}

func numberMethods() methods {
	return methods{
		"shortValue()":  func(c call) (value.Value, error) { return value.OfShort(int16(IntValue(c.this))), nil },
		"intValue()":    func(c call) (value.Value, error) { return value.OfInteger(IntValue(c.this)), nil },
		"longValue()":   func(c call) (value.Value, error) { return value.OfLong(c.this.Int()), nil },
		"doubleValue()": func(c call) (value.Value, error) { return value.OfDouble(c.this.Float()), nil },
	}
}

func doubleMethods() methods {
	return methods{
		"isNaN()":      func(c call) (value.Value, error) { return boolean(math.IsNaN(c.this.Float())) },
		"isInfinite()": func(c call) (value.Value, error) { return boolean(math.IsInf(c.this.Float(), 0)) },
	}
}
