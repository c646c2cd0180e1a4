package main

import "fmt"

const fewOnes = "/set=sparse8/A=2/n=1024/m=3500/q=drop4"

// pottsGoals holds each rule of potts and of sparse against NumPy.
func (r *results) pottsGoals() (goals []goal) {
	for _, m := range []struct{ name, defaultRule, size, workload string }{
		{name: "potts", defaultRule: "covariance", size: "A=256, n=8, m=15,000, r=4", workload: messages + erase4},
		{name: "sparse", defaultRule: "willshaw", size: "8 ones in 1,024, m=3,500, 4 dropped", workload: fewOnes},
	} {
		work := fmt.Sprintf("`%s` `bitpacked`, %s, batched", m.name, m.size)
		for _, rule := range []string{"willshaw", "amari", "covariance", "bcpnn"} {
			model := m.name
			if rule != m.defaultRule {
				model += ":rule=" + rule
			}
			peer := "numpy-" + m.name + "-" + rule
			goals = append(goals, r.speedUp(work+", `rule="+rule+"`", "NumPy", "Batch/model="+model+m.workload, 2, "bitpacked", peer))
			work = "the same"
		}
	}
	return goals
}
