ADDRESS := $(shell sed -n 's/^const address = "\(.*\)"/\1/p' main.go)
VERSION ?= 0.1.0
# Terraform and OpenTofu both search this folder without being told to.
PLUGIN_DIR ?= $(HOME)/.terraform.d/plugins

BINARY := terraform-provider-kafka-connect
BUILD := go build -ldflags '-X main.version=$(VERSION)'
# Go would reuse a result from another CLI or Kafka, since it does not see what TestMain reads.
TEST := TF_ACC=1 go test ./... -count=1 -timeout 30m -parallel 12
DOCS := go -C tools tool tfplugindocs
DOCS_FLAGS := --provider-dir .. --provider-name kafka-connect
ADDRESSED := README.md examples templates

.PHONY: build install fmt lint generate check-docs test testacc testacc-docker test-release demo cluster bench need-cli need-cluster

build: need-go
	$(BUILD) -o bin/$(BINARY) .

install: need-go
	$(BUILD) -o "$(PLUGIN_DIR)/$(ADDRESS)/$(VERSION)/$$(go env GOOS)_$$(go env GOARCH)/$(BINARY)_v$(VERSION)" .
	@echo 'Installed as source = "$(ADDRESS)". After a reinstall, delete its entry from .terraform.lock.hcl and run init again.'

fmt: need-golangci-lint need-terraform
	golangci-lint fmt
	terraform fmt -recursive examples

lint: need-go need-golangci-lint
	go vet ./...
	golangci-lint run

# Any source address of this provider but Mongey's becomes the one in main.go.
# With terraform on the PATH, tfplugindocs downloads nothing.
generate: need-go need-terraform need-perl
	git grep -lz /kafka-connect -- $(ADDRESSED) | xargs -0 perl -pi -e 's{\w+(\.\w+)+/(?!mongey/)[\w-]+/kafka-connect\b}{$(ADDRESS)}g'
	$(DOCS) generate $(DOCS_FLAGS)

check-docs: generate
	@test -z "$$(git status --porcelain docs)" || { git status --short docs; echo 'docs/ is stale: commit the result of `make generate`.'; exit 1; }
	$(DOCS) validate $(DOCS_FLAGS)

test: need-go need-cli need-cluster
	$(TEST) $(TESTARGS)

testacc: need-go need-cli need-cluster
	$(TEST) -run '^TestAcc' $(TESTARGS)

testacc-docker: need-docker
	KAFKA_CONNECT_TEST_LAUNCHER=docker $(MAKE) testacc

test-release: need-go need-cli need-cluster need-goreleaser
	KAFKA_CONNECT_TEST_FULL=1 go test ./internal/release -count=1 $(TESTARGS)

demo: need-go
	@go run ./cmd/demo

# PLUGINS is a folder of plugins. CDC=1 adds Debezium and PostgreSQL.
cluster: need-go
	@go run ./cmd/cluster -plugins "$$PLUGINS" $(if $(filter-out 0 false,$(CDC)),-cdc)

# BENCH is a regexp of scenarios, and PEER a binary of Mongey/kafka-connect.
bench: need-go need-cli
	@go run ./cmd/bench -run '$(value BENCH)' -peer '$(PEER)' $(BENCHARGS)

has = command -v $(1) >/dev/null
fail = { echo '$(1)' >&2; exit 1; }

need-cli:
	@test -n "$$TF_ACC_TERRAFORM_PATH" || $(call has,terraform) || $(call has,tofu) \
		|| $(call fail,Neither terraform nor tofu is installed.)

need-cluster:
	@test -n "$$KAFKA_CONNECT_TEST_URL" || $(call has,docker) || { $(call has,javac) && $(call has,mvn); } \
		|| $(call fail,The tests need Docker or a JDK with Maven: neither is installed.)

need-%:
	@$(call has,$*) || $(call fail,$* is not installed.)
