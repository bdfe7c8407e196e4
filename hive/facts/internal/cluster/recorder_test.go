package cluster

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hiveset/hiveset/hive/hivetest"
)

// recording is what a real ResourceManager showed just before a job came, and what it then gave the job.
type recording struct {
	Pages map[string]page
	Queue string
	// HeadroomMB is what the job was told once it held its master's 1,024 MB. Tez sizes its tasks by that.
	HeadroomMB int64
}

type page struct {
	Status int
	Body   string
}

func (r recording) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	shown := r.Pages[request.URL.Path]
	w.WriteHeader(shown.Status)
	_, _ = io.WriteString(w, shown.Body)
}

// recordings returns one for each job of a scene. They are made anew under HIVESET_TEST_RECORD.
func recordings(t *testing.T, s scene) (all []recording) {
	t.Helper()
	path := filepath.Join("testdata", s.name+".json.gz")
	if hivetest.Recording() {
		var data bytes.Buffer
		text, _ := gzip.NewWriterLevel(&data, gzip.BestCompression)
		require(t, errors.Join(json.NewEncoder(text).Encode(record(t, s)), text.Close(), os.WriteFile(path, data.Bytes(), 0o600)))
	}
	data, err := os.ReadFile(path)
	require(t, err)
	text, err := gzip.NewReader(bytes.NewReader(data))
	require(t, err)
	require(t, json.NewDecoder(text).Decode(&all))
	return all
}

func require(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func record(t *testing.T, s scene) (all []recording) {
	web := hivetest.FreeAddr(t)
	send := startManager(t, web, s)
	for _, job := range s.jobs {
		for _, command := range job.after {
			send(command)
		}
		r := recording{Pages: map[string]page{}}
		for _, name := range []string{"metrics", "scheduler", "scheduler-conf"} {
			r.Pages["/ws/v1/cluster/"+name] = fetch(t, "http://"+web+"/ws/v1/cluster/"+name)
		}
		_, err := fmt.Sscan(send(fmt.Sprint("run ", job.user, " ", job.named(), " 1024")), &r.Queue, &r.HeadroomMB)
		require(t, err)
		send("kill")
		all = append(all, r)
	}
	return all
}

// startManager returns a function that gives testdata/Manager.java one command, and returns its answer.
func startManager(t *testing.T, web string, s scene) func(string) string {
	dir := t.TempDir()
	require(t, os.WriteFile(filepath.Join(dir, "fair-scheduler.xml"), []byte(s.allocations), 0o600))
	source, err := filepath.Abs(filepath.Join("testdata", "Manager.java"))
	require(t, err)
	settings := site("rm:hostname=127.0.0.1 rm:webapp.address=" + web + " fs.defaultFS=file:/// hadoop.tmp.dir=" + dir +
		" rm:address=127.0.0.1:0 rm:scheduler.address=127.0.0.1:0 rm:resource-tracker.address=127.0.0.1:0 rm:admin.address=127.0.0.1:0" +
		" yarn.scheduler.maximum-allocation-mb=1048576 yarn.scheduler.fair.allocation.file=" + filepath.Join(dir, "fair-scheduler.xml") +
		" hadoop.user.group.static.mapping.overrides=ann=staff;bob=loaders;cy=staff;di=staff " + s.settings)
	files := map[string]string{}
	for key, value := range settings {
		name := "yarn-site.xml"
		if strings.HasPrefix(key, "yarn.scheduler.capacity.") {
			name = "capacity-scheduler.xml"
		}
		files[name] += "<property><name>" + key + "</name><value>" + value + "</value></property>"
	}
	for name, properties := range files {
		require(t, os.WriteFile(filepath.Join(dir, name), []byte("<configuration>"+properties+"</configuration>"), 0o600))
	}
	java, classpath := hivetest.YARNJava(t)
	cmd := exec.CommandContext(t.Context(), java, slices.Concat(hivetest.JVMFlags(hivetest.Hive4), []string{"-Djava.io.tmpdir=" + dir, source})...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), "CLASSPATH="+dir+string(os.PathListSeparator)+classpath), t.Output()
	commands, _ := cmd.StdinPipe()
	output, _ := cmd.StdoutPipe()
	require(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	answers := bufio.NewScanner(output)
	return func(command string) string {
		if _, _ = fmt.Fprintln(commands, command); !answers.Scan() {
			t.Fatalf("no answer to %q", command)
		}
		return answers.Text()
	}
}

// fetch keeps of a configuration only the scheduler's own keys, since the others describe the machine.
func fetch(t *testing.T, address string) page {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	require(t, err)
	response, err := http.DefaultClient.Do(request)
	require(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require(t, err)
	type property struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	}
	var conf struct {
		Property []property `json:"property"`
	}
	if json.Unmarshal(body, &conf) == nil && conf.Property != nil {
		conf.Property = slices.DeleteFunc(conf.Property, func(p property) bool { return !strings.HasPrefix(p.Name, "yarn.scheduler.capacity.") })
		body, _ = json.Marshal(conf)
	}
	return page{response.StatusCode, string(body)}
}
