package external

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/mlam/mlam/impls"
)

// erased is how the protocol writes impls.Erased.
const erased = -1

// Requests are written piece by piece, since a set in JSON can be several times its size in memory.
// A bufio.Writer keeps its first error for Flush.

func writeStore(to io.Writer, set *impls.Set) error {
	w := bufio.NewWriter(to)
	fmt.Fprintf(w, `{"op":"store","alphabet":%d,"length":%d,"words":`, set.Shape().Alphabet, set.Shape().Length)
	writeList(w, set.Len(), func(rank int) { writeWord(w, set.Word(rank)) })
	fmt.Fprint(w, `,"weights":`)
	writeList(w, set.Len(), func(rank int) { fmt.Fprint(w, set.Weight(rank)) })
	fmt.Fprintln(w, "}")
	return w.Flush()
}

func writeRetrieve(to io.Writer, queries []impls.Word) error {
	w := bufio.NewWriter(to)
	fmt.Fprint(w, `{"op":"retrieve","queries":`)
	writeList(w, len(queries), func(i int) { writeWord(w, queries[i]) })
	fmt.Fprintln(w, "}")
	return w.Flush()
}

func writeWord(w *bufio.Writer, word impls.Word) {
	writeList(w, len(word), func(i int) {
		number := int64(word[i])
		if word[i] == impls.Erased {
			number = erased
		}
		_, _ = w.Write(strconv.AppendInt(w.AvailableBuffer(), number, 10))
	})
}

func writeList(w *bufio.Writer, count int, writeItem func(i int)) {
	_ = w.WriteByte('[')
	for i := range count {
		if i > 0 {
			_ = w.WriteByte(',')
		}
		writeItem(i)
	}
	_ = w.WriteByte(']')
}

// The bounds on a reply, which leave room for spaces, for 65534.0 and for fields of the program's own.
const (
	spareReplyBytes = 1 << 20
	bytesPerAnswer  = 64 // for its brackets and its outcome
	bytesPerSymbol  = 16
)

func maxAnswerBytes(shape impls.Shape, queries int) int64 {
	return spareReplyBytes + int64(queries)*(bytesPerAnswer+bytesPerSymbol*int64(shape.Length))
}

type storeReply struct {
	Bytes       float64 `json:"bytes"`
	ModelBits   float64 `json:"model_bits"`
	Unsupported *string `json:"unsupported"`
}

func (r *storeReply) read(line []byte) error {
	if err := decode(line, r); err != nil {
		return err
	}
	if r.Bytes < 0 || r.Bytes >= math.MaxInt || r.ModelBits < 0 {
		return fmt.Errorf("gave a size that is negative or too large: %s", excerpt(line))
	}
	return nil
}

type retrieveReply struct {
	Answers  [][]symbol `json:"answers"`
	Outcomes []outcome  `json:"outcomes"`
	Seconds  *float64   `json:"seconds"`
}

func (r *retrieveReply) read(line []byte, shape impls.Shape, queries int) error {
	switch err := decode(line, r); {
	case err != nil:
		return err
	case r.Answers == nil:
		return fmt.Errorf(`gave a reply without "answers" (only a reply may start with {): %s`, excerpt(line))
	case len(r.Answers) != queries:
		return fmt.Errorf("gave the wrong number of answers: %d, want %d", len(r.Answers), queries)
	case r.Outcomes != nil && len(r.Outcomes) != queries:
		return fmt.Errorf("gave the wrong number of outcomes: %d, want %d", len(r.Outcomes), queries)
	case r.Seconds != nil && (*r.Seconds < 0 || *r.Seconds >= time.Duration(math.MaxInt64).Seconds()):
		return fmt.Errorf("gave %v seconds, which it cannot have taken", *r.Seconds)
	}
	for i, answer := range r.Answers {
		if len(answer) != shape.Length {
			return fmt.Errorf("gave an answer of the wrong length to query %d: %d symbols, want %d", i, len(answer), shape.Length)
		}
		for _, s := range answer {
			if impls.Symbol(s) != impls.Erased && int(s) >= shape.Alphabet {
				return fmt.Errorf("answered query %d with the symbol %d, outside the alphabet of %d", i, s, shape.Alphabet)
			}
		}
	}
	return nil
}

// A symbol may be written 1 or 1.0, as arrays of floats are usual.
type symbol impls.Symbol

func (s *symbol) UnmarshalJSON(text []byte) error {
	number, err := strconv.ParseFloat(string(text), 64)
	if err != nil || number != math.Trunc(number) || number < erased || number >= impls.MaxAlphabet {
		return fmt.Errorf("answered with %s, want a symbol of the alphabet or %d", excerpt(text), erased)
	}
	*s = symbol(impls.Erased)
	if number != erased {
		*s = symbol(number)
	}
	return nil
}

func wordOf(symbols []symbol) impls.Word {
	word := make(impls.Word, len(symbols))
	for i, s := range symbols {
		word[i] = impls.Symbol(s)
	}
	return word
}

type outcome impls.Outcome

func (o *outcome) UnmarshalJSON(text []byte) error {
	var names []string
	for known := range impls.Ambiguous + 1 {
		if string(text) == strconv.Quote(known.String()) {
			*o = outcome(known)
			return nil
		}
		names = append(names, known.String())
	}
	return fmt.Errorf("gave the outcome %s, want one of %q", excerpt(text), names)
}
