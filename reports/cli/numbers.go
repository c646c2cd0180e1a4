package cli

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// An integer is a flag's int. Unlike pflag's, it refuses a number that an int of 32 bits would cut short.
type integer int

func (i *integer) Set(text string) error {
	number, err := strconv.ParseInt(text, 0, strconv.IntSize)
	*i = integer(number)
	return err
}

func (i *integer) String() string { return strconv.Itoa(int(*i)) }

func (*integer) Type() string { return "int" }

// A numberList is a flag's whole numbers, such as 3,10..50:10,100..1e6:x10.
type numberList []int

const (
	maxListed      = 100_000
	numberListHelp = "a list such as 1,2,5 or a range: 1..4, 1000..8000:1000, 10..1e6:x10"
)

// A range may also be written 1-4 or 1:4.
var rangeSyntax = regexp.MustCompile(strings.ReplaceAll(`^N(?:(?:\.\.|-|:)N(?::(x?)N)?)?$`, "N", `(\d+(?:\.\d+)?(?:[eE]\+?\d{1,2})?)`))

func (l *numberList) Set(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		parts := rangeSyntax.FindStringSubmatch(strings.TrimSpace(item))
		if parts == nil {
			return fmt.Errorf("want whole numbers of 0 or more, as %s", numberListHelp)
		}
		if err := l.addRange(parts[1], parts[2], parts[4], parts[3] == "x"); err != nil {
			return err
		}
	}
	return nil
}

func (l *numberList) addRange(fromText, toText, stepText string, multiplies bool) (err error) {
	read := func(text string, usual int) int {
		if text != "" && err == nil {
			usual, err = wholeNumber(text)
		}
		return usual
	}
	from := read(fromText, 0)
	to, step := read(toText, from), read(stepText, 1)
	switch {
	case err != nil:
		return err
	case to < from || step < 1 || multiplies && (from < 1 || step < 2):
		return fmt.Errorf("the range from %d to %d does not rise", from, to)
	}
	for value := from; len(*l) < maxListed; {
		*l = append(*l, value)
		switch {
		case multiplies && value <= to/step:
			value *= step
		case !multiplies && value <= to-step:
			value += step
		default:
			return nil
		}
	}
	return fmt.Errorf("a list holds at most %d numbers", maxListed)
}

// wholeNumber reads 15000 or 1.5e4 without rounding.
func wholeNumber(text string) (int, error) {
	if number, ok := new(big.Rat).SetString(text); ok {
		if whole, err := strconv.Atoi(number.RatString()); err == nil {
			return whole, nil
		}
	}
	return 0, fmt.Errorf("%q is not a whole number from 0 to %d", text, math.MaxInt)
}

func (l *numberList) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint([]int(*l)), "[]"), " ", ",")
}

func (*numberList) Type() string { return "list" }
