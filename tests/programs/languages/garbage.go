// AC
package main

import "fmt"

var kept []byte

func main() {
	for i := 0; i < 300; i++ {
		kept = make([]byte, 1<<20)
	}
	fmt.Println(3)
}
