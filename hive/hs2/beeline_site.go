package hs2

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hiveset/hiveset/hive/conf"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hiveset/hiveset/hive/hs2/internal/oneline"
)

const (
	siteFile         = "beeline-site.xml"
	sitePrefix       = "beeline.hs2.jdbc.url."
	connectionFile   = "beeline-hs2-connection.xml"
	connectionPrefix = "beeline.hs2.connection."
)

// DefaultURL returns the URL that Beeline uses when it is given none, and the
// file that names the server. Both are "" when there is no such file.
func DefaultURL(getenv func(string) string) (url, file string, err error) {
	var dirs []string
	if home := getenv("HOME"); home != "" {
		dirs = append(dirs, filepath.Join(home, ".beeline"))
	} else if profile := getenv("USERPROFILE"); profile != "" {
		dirs = append(dirs, filepath.Join(profile, "beeline"))
	}
	if dir := getenv("HIVE_CONF_DIR"); dir != "" {
		dirs = append(dirs, dir)
	}
	return defaultURL(append(dirs, "/etc/hive/conf"))
}

func defaultURL(dirs []string) (url, file string, err error) {
	site, file, err := readFirst(dirs, siteFile, sitePrefix)
	if err != nil {
		return "", file, err
	}
	personal, personalFile, err := readFirst(dirs, connectionFile, connectionPrefix)
	if err != nil {
		return "", personalFile, err
	}
	switch {
	case len(site) > 0:
		name := cmp.Or(site.get("default"), "default")
		if url = site.get(name); strings.HasPrefix(strings.ToLower(name), scheme) {
			url = name
		}
		if url == "" {
			return "", file, fmt.Errorf("%s: %s%s is not set", file, sitePrefix, oneline.Of(name))
		}
	case len(personal) > 0:
		if file = personalFile; personal.get("hosts") == "" {
			return "", file, fmt.Errorf("%s: %shosts is not set", file, connectionPrefix)
		}
		url = scheme + personal.get("hosts")
	default:
		return "", "", nil
	}
	if len(personal) > 0 {
		if url, err = addPersonal(url, personal); err != nil {
			return "", file, fmt.Errorf("%s: %w", file, err)
		}
	}
	return url, file, nil
}

// addPersonal fills in what the URL leaves open from beeline-hs2-connection.xml.
func addPersonal(text string, personal parts) (string, error) {
	u, err := ParseURL(text)
	if err != nil {
		return "", err
	}
	for _, p := range personal {
		switch strings.ToLower(p.Key) {
		case "hosts":
		case "defaultdb":
			u.Database = cmp.Or(u.Database, p.Value)
		case "hiveconf":
			u.HiveConf, err = addCommaPairs(u.HiveConf, p)
		case "hivevar":
			u.HiveVars, err = addCommaPairs(u.HiveVars, p)
		default:
			spec, _ := specOf(p.Key)
			u.session = u.session.withDefault(spec.key, p.Value)
		}
		if err != nil {
			return "", err
		}
	}
	return u.ForBeeline("", ""), nil
}

func addCommaPairs(to parts, list conf.Pair) (parts, error) {
	for entry := range strings.SplitSeq(list.Value, ",") {
		key, value, found := strings.Cut(strings.TrimSpace(entry), "=")
		if !found && key != "" {
			return nil, fmt.Errorf("%s%s: want key=value entries with commas between them", connectionPrefix, list.Key)
		}
		to = to.withDefault(strings.TrimSpace(key), strings.TrimSpace(value))
	}
	return to, nil
}

// readFirst returns the properties under prefix, from the first directory that has the file.
func readFirst(dirs []string, name, prefix string) (parts, string, error) {
	for _, dir := range dirs {
		path := filepath.Join(dir, name)
		properties, err := readProperties(path, prefix)
		if !errors.Is(err, fs.ErrNotExist) {
			return properties, path, err
		}
	}
	return nil, "", nil
}

func readProperties(path, prefix string) (parts, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var configuration struct {
		Properties []struct {
			Name  string `xml:"name"`
			Value string `xml:"value"`
		} `xml:"property"`
	}
	decoder := xml.NewDecoder(transform.NewReader(f, unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if err := decoder.Decode(&configuration); err != nil {
		// The parser's own message may quote a password with a bare & in it.
		line, _ := decoder.InputPos()
		return nil, fmt.Errorf("%s:%d: not well-formed XML in UTF-8; inside a value write & and < as &amp; and &lt;", path, line)
	}
	var properties parts
	for i := len(configuration.Properties) - 1; i >= 0; i-- { // in Hadoop, the last of a name wins
		p := configuration.Properties[i]
		if key, found := strings.CutPrefix(strings.TrimSpace(p.Name), prefix); found {
			properties = properties.withDefault(key, strings.TrimSpace(p.Value))
		}
	}
	return properties, nil
}
