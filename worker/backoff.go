package worker

import (
	"hash/fnv"
	"math/rand/v2"
	"time"
)

// A backoff gives pauses that double, each with up to half taken off at random.
type backoff struct {
	first, last time.Duration
	random      rand.PCG
}

// newBackoff seeds by key, so that with a fixed seed its pauses do not depend on
// the order in which goroutines run.
func (s *session) newBackoff(key string, first time.Duration) backoff {
	seed := s.worker.hooks.Seed
	if seed == 0 {
		seed = rand.Uint64()
	}
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(key)) // a hash takes any bytes
	return backoff{first: first, random: *rand.NewPCG(seed, hash.Sum64())}
}

func (b *backoff) next(limit time.Duration) time.Duration {
	b.last = min(max(2*b.last, b.first), limit)
	// Whole milliseconds, as on the engine's clock.
	jitter := time.Duration(b.random.Uint64() % uint64(b.last/2+1))
	return b.last - jitter.Truncate(time.Millisecond)
}

func (b *backoff) reset() { b.last = 0 }
