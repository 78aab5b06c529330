// Command terraform-provider-kafka-connect serves the provider to Terraform or OpenTofu.
package main

import (
	"flag"
	"log"

	"terraform-provider-kafka-connect/internal/provider"
)

// address is the provider's source address. `make install` reads it here, and
// `make generate` copies it into the examples and the manual.
const address = "terraform.local/local/kafka-connect"

// version is set by the linker.
var version = "dev"

func main() {
	debug := flag.Bool("debug", false, "wait for a debugger, and print how to attach Terraform")
	flag.Parse()

	if err := provider.Serve(address, provider.NewServer(version), *debug); err != nil {
		log.Fatal(err)
	}
}
