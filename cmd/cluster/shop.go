package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"terraform-provider-kafka-connect/internal/testcluster"
)

const (
	cdcExample = "examples/postgres-cdc"
	// rolePassword opens a server that listens on loopback only, and ends with this command.
	rolePassword = "cdc-example-password"
)

// startShop starts the database that the CDC example captures, with one row.
func startShop(ctx context.Context) (*testcluster.Postgres, error) {
	setup, err := os.ReadFile(cdcExample + "/setup.sql")
	if err != nil {
		return nil, fmt.Errorf("run this from the root of the repository: %w", err)
	}
	shop, err := testcluster.StartPostgres(ctx)
	if errors.Is(err, testcluster.ErrNotInstalled) {
		return nil, fmt.Errorf("%w: install the package postgresql", err)
	} else if err != nil {
		return nil, err
	}
	if err := shop.Exec(ctx, fmt.Sprintf("%s\nALTER ROLE debezium PASSWORD '%s'; INSERT INTO orders VALUES (1, 'coffee')", setup, rolePassword)); err != nil {
		return nil, errors.Join(err, shop.Close())
	}
	return shop, nil
}

func describeShop(shop *testcluster.Postgres) {
	fmt.Printf(`
For %[1]s, after make install:

  export TF_VAR_database='{ host = %[2]q, port = %[3]d, name = %[4]q }'
  export TF_VAR_database_password=%[5]s
  terraform -chdir=%[1]s init
  terraform -chdir=%[1]s apply

To add a row:

  psql postgresql://%[6]s:%[7]s@%[2]s:%[3]d/%[4]s -c "INSERT INTO orders VALUES (2, 'tea')"
`, cdcExample, shop.Host, shop.Port, shop.Database, rolePassword, shop.User, shop.Password)
}
