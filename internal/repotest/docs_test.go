package repotest

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const root = "../.."

// files returns the text of each file in the repository whose name has a suffix, by path.
func files(t *testing.T, suffix string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, suffix) {
			return err
		}
		text, err := os.ReadFile(path)
		texts[path] = string(text)
		return err
	})
	if err != nil || len(texts) == 0 {
		t.Fatalf("found %d %s files: %v", len(texts), suffix, err)
	}
	return texts
}

// flatten drops blank lines and the differences in white space that indenting and aligning make.
func flatten(code string) string {
	var flat strings.Builder
	for line := range strings.Lines(code) {
		if words := strings.Fields(line); len(words) > 0 {
			flat.WriteString("\n" + strings.Join(words, " "))
		}
	}
	return flat.String() + "\n"
}

func TestGoInTheDocsIsAnExcerptOfTestedCode(t *testing.T) {
	var sources []string
	for _, code := range files(t, ".go") {
		sources = append(sources, flatten(code))
	}
	block := regexp.MustCompile("(?s)```go\r?\n(.*?)```")
	for path, page := range files(t, ".md") {
		for _, match := range block.FindAllStringSubmatch(page, -1) {
			excerpt := flatten(match[1])
			if !slices.ContainsFunc(sources, func(code string) bool { return strings.Contains(code, excerpt) }) {
				t.Errorf("%s has code that no Go file has:\n%s", path, match[1])
			}
		}
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([\w./-]*)(#[\w-]+)?\)`)
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	pages := files(t, ".md")
	for path, page := range pages {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(page, ""), -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", path, match[1], err)
			} else if match[2] != "" && !slices.Contains(anchors(pages[target]), match[2]) {
				t.Errorf("%s links to %s%s, which is no heading", path, match[1], match[2])
			}
		}
	}
}

func anchors(page string) (all []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for line := range strings.Lines(page) {
		if strings.HasPrefix(line, "#") {
			heading := strings.TrimSpace(punctuation.ReplaceAllString(line, ""))
			all = append(all, "#"+strings.ReplaceAll(strings.ToLower(heading), " ", "-"))
		}
	}
	return all
}
