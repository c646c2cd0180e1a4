package cli

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// A byteSize is a flag's value such as 512MiB, 1.5GB or 4096.
type byteSize int64

// byteUnits holds the lower-case suffixes. A bare letter is binary, as it is
// for Slurm and Docker.
var byteUnits = map[string]float64{
	"": 1, "b": 1,
	"kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
	"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
	"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40,
}

func (s *byteSize) Set(text string) error {
	digits := strings.TrimRightFunc(text, unicode.IsLetter)
	unit := byteUnits[strings.ToLower(text[len(digits):])]
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	bytes := number * unit
	if err != nil || math.IsNaN(bytes) || bytes < 1 || bytes >= math.MaxInt64 {
		return errors.New("want a size from 1 byte to under 8 EiB, such as 512MiB or 4GB")
	}
	*s = byteSize(bytes)
	return nil
}

func (s *byteSize) String() string {
	size, units := int64(*s), []string{"B", "KiB", "MiB", "GiB", "TiB"}
	for size != 0 && size%1024 == 0 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	return strconv.FormatInt(size, 10) + units[0]
}

func (*byteSize) Type() string { return "size" }
