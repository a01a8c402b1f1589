package rest

import (
	"bytes"
	"hash/maphash"
	"sync"
)

// cache shares among a process's engines what was made from the same bytes:
// each scenario deploys the same files, and a worker repeats its poll.
type cache[V any] struct {
	limit int // on the bytes held; past it the cache starts afresh

	mu      sync.RWMutex
	entries map[cacheKey]cached[V]
	size    int
}

type cacheKey struct {
	name string
	hash uint64
}

type cached[V any] struct {
	content []byte
	value   V
}

var cacheSeed = maphash.MakeSeed()

func (c *cache[V]) get(name string, content []byte) (V, bool) {
	key := cacheKey{name, maphash.Bytes(cacheSeed, content)}
	c.mu.RLock()
	defer c.mu.RUnlock()
	entry, ok := c.entries[key]
	return entry.value, ok && bytes.Equal(entry.content, content)
}

// put keeps content, which must not change afterwards.
func (c *cache[V]) put(name string, content []byte, value V) {
	if len(content) > c.limit {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.size += len(content); c.entries == nil || c.size > c.limit {
		c.entries, c.size = map[cacheKey]cached[V]{}, len(content)
	}
	c.entries[cacheKey{name, maphash.Bytes(cacheSeed, content)}] = cached[V]{content, value}
}
