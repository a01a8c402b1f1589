package javahash_test

import (
	"fmt"

	"github.com/taskrig/taskrig/internal/javahash"
)

func ExampleString() {
	for _, text := range []string{"", "hello", "😀", "polygenelubricants"} {
		fmt.Println(javahash.String(text))
	}
	// Output:
	// 0
	// 99162322
	// 1772899
	// -2147483648
}

func ExampleBuckets() {
	fmt.Println(javahash.Buckets(0), javahash.Buckets(12), javahash.Buckets(13), javahash.Buckets(25))
	// Output: 16 16 32 64
}

func ExampleMapOrder() {
	// Of 16 buckets, "p" has the first, and "q" shares the second with "a".
	fmt.Println(javahash.MapOrder([]string{"b", "q", "a", "p"}, func(key string) string { return key }))
	// Output: [p q a b]
}
