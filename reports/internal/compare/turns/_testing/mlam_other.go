//go:build !linux

package testing

import "time"

// Other systems cannot hold a thread to a core, or do not say how long it waited for one.

func mlamPin(int) (thread int)               { return 0 }
func mlamUnpin()                             {}
func mlamStartWatching()                     {}
func mlamWaited(time.Duration) time.Duration { return 0 }
func mlamProcessTime() time.Duration         { return 0 }
