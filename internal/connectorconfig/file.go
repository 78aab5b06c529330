package connectorconfig

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// MaxFileSize is the largest connector file that is parsed.
const MaxFileSize = 16 << 20

// File is a connector as a file describes it. Name is empty if the file has none.
type File struct {
	Name   string
	Config map[string]string
}

// SyntaxError locates a fault in a file. It quotes no value, since any may be a secret.
type SyntaxError struct {
	Line, Column int
	Problem      string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Problem)
}

func errorAt(text string, offset int, problem string) *SyntaxError {
	before := text[:min(max(offset, 0), len(text))]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &SyntaxError{Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(line) + 1, Problem: problem}
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// prepare refuses an oversized file, and removes what editors add.
func prepare(text string) (string, error) {
	if len(text) > MaxFileSize {
		return "", fmt.Errorf("the text is over the limit of %d MiB; check that this is a connector file", MaxFileSize>>20)
	}
	return lineEnds.Replace(strings.TrimPrefix(text, "\uFEFF")), nil
}
