package jvm

import (
	"encoding/xml"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Site is the content of a Hadoop configuration file.
type Site = map[string]string

// WriteSite writes dir/conf/name from layers, of which later ones win.
func WriteSite(dir, name string, layers ...Site) error {
	merged := Site{}
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	type property struct {
		Name  string `xml:"name"`
		Value string `xml:"value"`
	}
	var document struct {
		XMLName    xml.Name   `xml:"configuration"`
		Properties []property `xml:"property"`
	}
	for _, key := range slices.Sorted(maps.Keys(merged)) {
		document.Properties = append(document.Properties, property{key, merged[key]})
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	conf := filepath.Join(dir, "conf")
	return errors.Join(os.MkdirAll(conf, 0o750), os.WriteFile(filepath.Join(conf, name), text, 0o600))
}
