package props

import (
	"cmp"
	"slices"

	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/impls/catalog"
	"github.com/mlam/mlam/impls/hopfield"
	"github.com/mlam/mlam/impls/sdm"
)

// Few locations let the laws afford words of many bits.
const fewLocations, fewLocationsOneStep = "sdm:locations=50", "sdm:locations=33,seed=7,steps=1"

func init() {
	addTests(modelTests{
		model:       "sdm",
		optionMixes: []string{fewLocations, fewLocationsOneStep, "sdm:locations=16,radius=12"},
		drawOptions: func(pick func(...string) string) []string {
			return []string{"locations=" + pick("64", "15", "17", "200"), "seed=" + pick("0", "1", "99"), "steps=" + pick("100", "1", "2", "5")}
		},
		newToy:    newToySDM,
		toyModels: []string{fewLocations, fewLocationsOneStep},
		bugs:      sdmBugs,
	})
}

var sdmBugs = []bug{
	{model: "sdm", fault: "last word skipped", law: "OneWordRecovered"},
	{model: fewLocations, fault: "the radius itself left out", law: "FixedPoint"},
	{model: fewLocations, fault: "only one step taken", law: "FixedPoint"},
	{model: fewLocations, fault: "locations past the last whole 16 lost", law: "SettlesAsDefined"},
	{model: fewLocationsOneStep, fault: "erased bits taken to match", law: "StepIsTheVote"},
	{model: fewLocationsOneStep, fault: "sign(0) is -1", law: "StepIsTheVote"},
	{model: fewLocationsOneStep, fault: "seed ignored", law: "StepIsTheVote", build: correct("sdm:locations=33,steps=1")},
	{model: "sdm:locations=16,radius=12", fault: "counters stop at ±1", law: "WholeRadiusIsMajority"},
}

type toySDM struct {
	toy
	steps, radius int
	addresses     [][]int8
	counters      [][]int
}

func newToySDM(base toy) impls.Memory {
	o, _ := catalog.OptionsOf(sdm.Model, base.Model)
	bits := base.shape.Length * base.shape.SymbolBits()
	m := &toySDM{toy: base, steps: cmp.Or(o.Steps, sdm.DefaultSteps), radius: o.RadiusFor(base.shape, max(1, len(base.words)))}
	m.addresses = slices.Collect(slices.Chunk(o.Addresses(m.shape), bits))
	if m.fault == "locations past the last whole 16 lost" {
		m.addresses = m.addresses[:len(m.addresses)&^15]
	}
	m.counters = slices.Collect(slices.Chunk(make([]int, len(m.addresses)*bits), bits))
	for _, word := range m.words {
		pattern := hopfield.Encode(m.shape, word)
		for _, row := range m.rowsNear(pattern) {
			for i, bit := range pattern {
				row[i] += int(bit)
				if m.fault == "counters stop at ±1" {
					row[i] = max(-1, min(row[i], 1))
				}
			}
		}
	}
	return m
}

func (m *toySDM) Bytes() int {
	const bitBytes, rowBytes = 1 + 8, 2 * 24
	return m.toy.Bytes() + len(m.counters)*(bitBytes*len(m.counters[0])+rowBytes)
}

func (m *toySDM) rowsNear(state hopfield.State) (rows [][]int) {
	mismatches := map[bool][3]float64{false: {1, 0.5, 0}, true: {1, 0, 0}}[m.fault == "erased bits taken to match"]
	radius := float64(m.radius)
	if m.fault == "the radius itself left out" {
		radius -= 0.5
	}
	for location, address := range m.addresses {
		distance := 0.0
		for i, bit := range state {
			distance += mismatches[bit*address[i]+1]
		}
		if distance <= radius {
			rows = append(rows, m.counters[location])
		}
	}
	return rows
}

func (m *toySDM) step(state hopfield.State) hopfield.State {
	rows, next := m.rowsNear(state), make(hopfield.State, len(state))
	for i := range next {
		sum := 0
		for _, row := range rows {
			sum += row[i]
		}
		next[i] = 1
		if sum < 0 || sum == 0 && m.fault == "sign(0) is -1" {
			next[i] = -1
		}
	}
	return next
}

func (m *toySDM) Retrieve(dst, query impls.Word) (impls.Outcome, error) {
	if err := m.shape.CheckQuery(dst, query); err != nil {
		return 0, err
	}
	state, outcome := settleToy(&m.toy, hopfield.Encode(m.shape, query), m.steps, m.step)
	clear(dst)
	for i, bit := range state {
		position := i / m.shape.SymbolBits()
		dst[position] = dst[position]<<1 | impls.Symbol(bit+1)/2
	}
	for i, symbol := range dst {
		if int(symbol) >= m.shape.Alphabet {
			dst[i], outcome = impls.Erased, cmp.Or(outcome, impls.Undecodable)
		}
	}
	return outcome, nil
}
