package describe

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// An Option reads and writes one field of a model's options, as key=value.
type Option struct {
	Key  string
	Want string                       // the values that it takes, in words
	Set  func(value string) (ok bool) // may leave anything in the field if the value is refused
	Get  func() string                // empty for the default
}

// Choice is an option whose field is the index of one of some names.
func Choice[T ~uint8](key string, field *T, names ...string) Option {
	return Option{
		Key:  key,
		Want: "one of " + strings.Join(names, ", "),
		Set: func(value string) bool {
			index := slices.Index(names, value)
			*field = T(index)
			return index >= 0
		},
		Get: func() string {
			if *field == 0 || int(*field) >= len(names) {
				return ""
			}
			return names[*field]
		},
	}
}

// Switch is an option with two values: the default, and the one that sets its field.
func Switch(key string, field *bool, usual, other string) Option {
	return Option{
		Key:  key,
		Want: "one of " + usual + ", " + other,
		Set: func(value string) bool {
			*field = value == other
			return value == usual || value == other
		},
		Get: func() string {
			if *field {
				return other
			}
			return ""
		},
	}
}

// Count is an option that takes a whole number of 1 or more. A field of 0 stands for usual.
func Count(key string, field *int, usual int) Option {
	return number(key, "a whole number of 1 or more", field, usual, func(value string) (int, bool) {
		count, err := strconv.Atoi(value)
		return count, err == nil && count > 0
	})
}

// Seed is the option seed.
func Seed(field *uint64) Option {
	return number("seed", "a whole number of 0 or more", field, 0, func(value string) (uint64, bool) {
		seed, err := strconv.ParseUint(value, 10, 64)
		return seed, err == nil
	})
}

// Positive is an option that takes a number above 0. A field of 0 stands for usual.
func Positive(key string, field *float64, usual float64) Option {
	return number(key, "a finite number above 0", field, usual, func(value string) (float64, bool) {
		x, ok := parseFinite(value)
		return x, ok && x > 0
	})
}

// NonNegative is an option that takes a number of 0 or more, and is 0 by default.
func NonNegative(key string, field *float64) Option {
	return number(key, "a finite number of 0 or more", field, 0, func(value string) (float64, bool) {
		x, ok := parseFinite(value)
		return x, ok && x >= 0
	})
}

func parseFinite(value string) (float64, bool) {
	x, err := strconv.ParseFloat(value, 64)
	return x, err == nil && !math.IsInf(x, 0)
}

func number[T int | uint64 | float64](key, want string, field *T, usual T, parse func(string) (T, bool)) Option {
	return Option{
		Key:  key,
		Want: want,
		Set: func(value string) (ok bool) {
			*field, ok = parse(value)
			return ok
		},
		Get: func() string {
			if cmp.Or(*field, usual) == usual {
				return ""
			}
			return fmt.Sprint(*field)
		},
	}
}

// Parse reads a list of options such as "rule=dense,degree=4". The error for a key
// or a value that does not exist lists those that do.
func (m Model[O]) Parse(list string) (o O, err error) {
	if m.Options == nil {
		return o, fmt.Errorf("%s has no options", m.Name)
	}
	options := m.Options(&o)
	var keys, given []string
	for _, option := range options {
		keys = append(keys, option.Key)
	}
	for pair := range strings.SplitSeq(list, ",") {
		key, value, _ := strings.Cut(pair, "=")
		index := slices.Index(keys, key)
		if index < 0 {
			slices.Sort(keys)
			return o, fmt.Errorf("unknown option %q: choose from %s", key, strings.Join(keys, ", "))
		}
		if slices.Contains(given, key) {
			return o, fmt.Errorf("%s is given twice", key)
		}
		given = append(given, key)
		if ok := options[index].Set(value); !ok {
			return o, fmt.Errorf("%s is %q, want %s", key, value, options[index].Want)
		}
	}
	if m.Validate != nil {
		err = m.Validate(o)
	}
	return o, err
}

// Format writes the model as name[:key=value,...], with its options sorted and its
// defaults left out, so that equal models are equal strings.
func (m Model[O]) Format(o O) string {
	if m.Options == nil {
		return m.Name
	}
	var pairs []string
	for _, option := range m.Options(&o) {
		if value := option.Get(); value != "" {
			pairs = append(pairs, option.Key+"="+value)
		}
	}
	if pairs == nil {
		return m.Name
	}
	slices.Sort(pairs)
	return m.Name + ":" + strings.Join(pairs, ",")
}
