package theory

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A Number is a value of 0 or more that keeps its digits outside float64's
// range, as an error of 1e-1200 needs. In JSON it is an ordinary number.
type Number struct {
	digits   float64 // the value itself if exponent is 0, else from 1 to 10
	exponent int64   // of ten
}

// A Number between these is held as a plain float64.
const smallest, largest, largestExponent = 1e-300, 1e300, 300

// Float returns x as a Number.
func Float(x float64) Number { return Number{digits: x} }

// Float64 returns the nearest float64, which may be 0 or +Inf.
func (n Number) Float64() float64 {
	x, _ := strconv.ParseFloat(n.String(), 64) // out of range is +Inf
	return x
}

// Text returns the number to so many significant digits, as %g does.
func (n Number) Text(digits int) string {
	if n.exponent == 0 {
		return strconv.FormatFloat(n.digits, 'g', digits, 64)
	}
	mantissa, carry, _ := strings.Cut(strconv.FormatFloat(n.digits, 'e', max(digits-1, -1), 64), "e")
	shift, _ := strconv.ParseInt(carry, 10, 64)
	return fmt.Sprintf("%se%+d", mantissa, n.exponent+shift)
}

// String returns all the digits, and a count below 2⁵³ without an exponent.
func (n Number) String() string {
	if n.exponent == 0 && n.digits < 1<<53 && n.digits == math.Floor(n.digits) {
		return strconv.FormatFloat(n.digits, 'f', 0, 64)
	}
	return n.Text(-1)
}

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) { return []byte(n.String()), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (n *Number) UnmarshalJSON(data []byte) (err error) {
	text := strings.ToLower(string(data))
	mantissa, exponent, _ := strings.Cut(text, "e")
	n.exponent, _ = strconv.ParseInt(exponent, 10, 64)
	if -largestExponent <= n.exponent && n.exponent <= largestExponent {
		mantissa, n.exponent = text, 0
	}
	n.digits, err = strconv.ParseFloat(mantissa, 64)
	return err
}

func number(x *big.Float) Number {
	if near := rounded(x); x.Sign() == 0 || smallest < near && near < largest {
		return Float(near)
	}
	exponent := int(math.Floor(ln(x) / math.Ln10))
	if exponent < 0 {
		return Number{digits: rounded(mul(x, power(integer(10), -exponent))), exponent: int64(exponent)}
	}
	return Number{digits: rounded(quo(x, power(integer(10), exponent))), exponent: int64(exponent)}
}

var ln10, _ = newFloat().SetString("2.302585092994045684017991454684364207601101488628772976")

// exp returns eˣ for x ≤ 0. It can lie below even a big.Float's range.
func exp(x *big.Float) Number {
	if near := math.Exp(rounded(x)); near > smallest {
		return Float(near)
	}
	exponent, _ := quo(x, ln10).Int64()
	return Number{digits: math.Exp(rounded(sub(x, mul(integer(exponent-1), ln10)))), exponent: exponent - 1}
}

// precision leaves 120 bits after the 70 that the longest alternating sum cancels.
const precision = 192

func newFloat() *big.Float           { return new(big.Float).SetPrec(precision) }
func integer(x int64) *big.Float     { return newFloat().SetInt64(x) }
func exact(x float64) *big.Float     { return newFloat().SetFloat64(x) }
func mul(x, y *big.Float) *big.Float { return newFloat().Mul(x, y) }
func quo(x, y *big.Float) *big.Float { return newFloat().Quo(x, y) }
func add(x, y *big.Float) *big.Float { return newFloat().Add(x, y) }

// sub passes over a y too small to matter, which big.Float would first align with x bit by bit.
func sub(x, y *big.Float) *big.Float {
	if x.Sign() != 0 && negligible(y, x, precision) {
		return x
	}
	return newFloat().Sub(x, y)
}

// negligible reports whether x is 0 or lies more than so many bits below y.
func negligible(x, y *big.Float, bits int) bool {
	return x.Sign() == 0 || x.MantExp(nil) < y.MantExp(nil)-bits
}

func rounded(x *big.Float) float64 {
	near, _ := x.Float64()
	return near
}

func ln(x *big.Float) float64 {
	mantissa := newFloat()
	exponent := x.MantExp(mantissa)
	return math.Log(2*rounded(mantissa)) + float64(exponent-1)*math.Ln2
}

func power(x *big.Float, n int) *big.Float {
	product := integer(1)
	for ; n > 0; x, n = mul(x, x), n/2 {
		if n%2 == 1 {
			product = mul(product, x)
		}
	}
	return product
}
