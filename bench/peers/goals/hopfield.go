package main

// hopfieldRuleGoals holds each rule but Hebb's against NumPy.
func (r *results) hopfieldRuleGoals() []goal {
	const flips = "/set=uniform/A=2/n=1024/m=200/q=flip100"
	matrix := func(work, options, rule string) goal {
		cell, peer := "Batch/model=hopfield:"+options+"rule="+rule+flips, "numpy-"+rule
		return r.speedUp(work+", `rule="+rule+"`", "NumPy, the better form", cell, 2, "bitpacked", peer+"-matrix", peer+"-overlap")
	}
	return []goal{
		matrix("`hopfield` `bitpacked`, 1,024 neurons, 200 patterns, 100 flips, batched", "order=rank,", "storkey"),
		matrix("the same", "", "projection"),
		matrix("the same", "order=rank,", "perceptron"),
		r.speedUp("`hopfield:rule=dense`, 1,024 neurons, 100 patterns, batched", "NumPy",
			"Batch/model=hopfield:rule=dense"+patterns, 2, "bitpacked", "numpy-cubic"),
		r.fashionGoal("`degree=exp`, 9,998 Fashion-MNIST images of 784 bits, lower half masked, batched",
			"Batch/model=hopfield:degree=exp,rule=dense/set=fashion/A=2/n=784/m=9998/q=mask50%", 10, "numpy-exp"),
	}
}
