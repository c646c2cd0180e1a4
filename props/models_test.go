package props

import "github.com/mlam/mlam/impls"

// modelTests are what the file laws_MODEL_test.go adds to the tests that every model of the catalog gets.
// All but the model may be left out.
type modelTests struct {
	model string // its name

	optionMixes []string                                   // give every option, and every law, at least one model
	drawOptions func(pick func(...string) string) []string // draws any mix of the options, as key=value

	newToy    func(toy) impls.Memory // the model written again, with the faults of its bugs
	toyModels []string               // those whose laws the toy obeys when it has no fault

	bugs      []bug
	otherTies map[string]impls.Builder // by model: correct memories that break ties their own way
}

var testsOfModels []modelTests

func addTests(tests modelTests) { testsOfModels = append(testsOfModels, tests) }

func testsOf(model string) modelTests {
	for _, tests := range testsOfModels {
		if tests.model == model {
			return tests
		}
	}
	return modelTests{}
}

func allBugs() (bugs []bug) {
	for _, tests := range testsOfModels {
		bugs = append(bugs, tests.bugs...)
	}
	return bugs
}

func allOptionMixes() (models []string) {
	for _, tests := range testsOfModels {
		models = append(models, tests.optionMixes...)
	}
	return models
}
