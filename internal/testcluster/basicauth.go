package testcluster

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	basicAuthPackage   = "org.apache.kafka.connect.rest.basic.auth.extension"
	basicAuthExtension = basicAuthPackage + ".BasicAuthSecurityRestExtension"
)

// writeLoginConfig writes the JAAS file of Connect's basic-auth extension and
// returns its path.
func writeLoginConfig(dir string, passwords map[string]string) (string, error) {
	var users []byte
	for user, password := range passwords {
		users = fmt.Appendf(users, "%s=%s\n", user, strings.ReplaceAll(password, `\`, `\\`))
	}
	usersFile := filepath.Join(dir, "users.properties")
	if err := os.WriteFile(usersFile, users, 0o600); err != nil {
		return "", err
	}
	login := fmt.Appendf(nil, "KafkaConnect { %s.PropertyFileLoginModule required file=%q; };\n", basicAuthPackage, usersFile)
	loginFile := filepath.Join(dir, "jaas.conf")
	return loginFile, os.WriteFile(loginFile, login, 0o600)
}
