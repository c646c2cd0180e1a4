package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mlam/mlam/impls/gbnn"
	"github.com/mlam/mlam/impls/hopfield"
)

// A Model is a model's name with its options. Only the options of that model are used.
type Model struct {
	Name     string
	Hopfield hopfield.Options
	GBNN     gbnn.Options
}

// Parse reads name[:key=value,...]. The error for a name, key or value that does
// not exist lists those that do.
func Parse(model string) (Model, error) {
	name, list, hasOptions := strings.Cut(model, ":")
	m := Model{Name: name}
	if !slices.Contains(Models(), name) {
		return Model{}, fmt.Errorf("unknown model %q: choose from %s", name, strings.Join(Models(), ", "))
	}
	if hasOptions {
		if err := m.set(strings.Split(list, ",")); err != nil {
			return Model{}, fmt.Errorf("model %q: %w", model, err)
		}
	}
	return m, nil
}

func (m *Model) set(pairs []string) error {
	options, given := m.options(), map[string]bool{}
	if options == nil {
		return fmt.Errorf("%s has no options", m.Name)
	}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		o, known := options[key]
		if !known {
			return fmt.Errorf("unknown option %q: choose from %s", key, strings.Join(slices.Sorted(maps.Keys(options)), ", "))
		}
		if given[key] {
			return fmt.Errorf("%s is given twice", key)
		}
		given[key] = true
		if !o.set(value) {
			return fmt.Errorf("%s is %q, want %s", key, value, o.want)
		}
	}
	return errors.Join(m.Hopfield.Validate(), m.GBNN.Validate())
}

// String writes the model with its options sorted and its defaults left out, so
// that equal models are equal strings.
func (m Model) String() string {
	var pairs []string
	for key, o := range m.options() {
		if value := o.get(); value != "" {
			pairs = append(pairs, key+"="+value)
		}
	}
	if pairs == nil {
		return m.Name
	}
	slices.Sort(pairs)
	return m.Name + ":" + strings.Join(pairs, ",")
}

// An option reads and writes one field of a Model.
type option struct {
	want string
	set  func(text string) (ok bool)
	get  func() string // empty for the default
}

func (m *Model) options() map[string]option {
	switch h, g := &m.Hopfield, &m.GBNN; m.Name {
	case "hopfield":
		return map[string]option{
			"rule":        choice(&h.Rule, []hopfield.Rule{hopfield.Hebb, hopfield.Storkey, hopfield.Projection, hopfield.Dense}, "hebb", "storkey", "projection", "dense"),
			"degree":      degree(&h.Degree),
			"order":       choice(&h.RankOrder, []bool{false, true}, "shuffle", "rank"),
			"self":        choice(&h.Self, []bool{false, true}, "false", "true"),
			"update":      choice(&h.Async, []bool{false, true}, "sync", "async"),
			"clamp":       choice(&h.Clamp, []bool{false, true}, "false", "true"),
			"steps":       count(&h.Steps, hopfield.DefaultSteps),
			"seed":        number(&h.Seed, 0, "a whole number of 0 or more", parseUint, true),
			"temperature": number(&h.Temperature, 0, "a number of 0 or more", parseFloat, true),
		}
	case "gbnn":
		return map[string]option{
			"rule":  choice(&g.Rule, []gbnn.Rule{gbnn.SumOfMax, gbnn.SumOfSum, gbnn.Clique}, "sum-of-max", "sum-of-sum", "clique"),
			"gamma": number(&g.Gamma, 0, "a number above 0", parseFloat, false),
			"steps": count(&g.Steps, g.Rule.DefaultSteps()),
		}
	}
	return nil
}

// choice is an option with named values, of which the first is the default.
func choice[T comparable](field *T, values []T, names ...string) option {
	return option{
		want: "one of " + strings.Join(names, ", "),
		set: func(text string) bool {
			i := slices.Index(names, text)
			*field = values[max(i, 0)]
			return i >= 0
		},
		get: func() string {
			if i := slices.Index(values, *field); i > 0 {
				return names[i]
			}
			return ""
		},
	}
}

// number is an option whose field means the default, usual, when it is 0.
func number[T int | uint64 | float64](field *T, usual T, want string, parse func(string) (T, error), zeroIsValid bool) option {
	return option{
		want: want,
		set: func(text string) bool {
			value, err := parse(text)
			*field = value
			return err == nil && (value > 0 || value == 0 && zeroIsValid)
		},
		get: func() string {
			if cmp.Or(*field, usual) == usual {
				return ""
			}
			return fmt.Sprint(*field)
		},
	}
}

func parseUint(text string) (uint64, error)   { return strconv.ParseUint(text, 10, 64) }
func parseFloat(text string) (float64, error) { return strconv.ParseFloat(text, 64) }

func count(field *int, usual int) option {
	return number(field, usual, "a whole number of 1 or more", strconv.Atoi, false)
}

func degree(field *int) option {
	power, exponential := count(field, hopfield.DefaultDegree), choice(field, []int{0, hopfield.Exponential}, "", "exp")
	return option{
		want: fmt.Sprintf("2 to %d, or exp", hopfield.MaxDegree),
		set:  func(text string) bool { return text == "exp" && exponential.set(text) || power.set(text) },
		get:  func() string { return cmp.Or(exponential.get(), power.get()) },
	}
}
