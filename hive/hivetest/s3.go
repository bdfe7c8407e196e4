package hivetest

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hiveset/hiveset/hive/hivetest/internal/jvm"
)

// Bucket is the one bucket of an S3 server.
const Bucket = "lake"

// MinIO, like S3, forgets a directory with its last object. SeaweedFS goes on listing it, which fails dfs -ls -R.
const minioVersion = "2025.01.20.14.49.07"

const accessKey, secretKey = "dummy-access", "dummy-secret"

// S3 is a running MinIO.
type S3 struct {
	// Endpoint is a proxy in front of it, which Delay slows down.
	Endpoint string

	direct          string
	dir             string
	server          *jvm.Daemon
	proxy           *httptest.Server
	delay, requests atomic.Int64
}

func installMinIO() (string, error) {
	dir, err := jvm.Cached("minio", []string{minioVersion}, func(dir string) error {
		return jvm.InstallFromConda(dir, "minio-server="+minioVersion, "the tests of S3 need it for MinIO")
	})
	return filepath.Join(dir, "env", "bin", "minio"), err
}

// NewS3 starts an S3 server that is stopped when the test ends.
func NewS3(t testing.TB) *S3 {
	t.Helper()
	jvm.SkipIfShort(t)
	s, err := StartS3()
	jvm.Require(t, err)
	t.Cleanup(s.Stop)
	return s
}

// StartS3 starts an S3 server with an empty Bucket.
func StartS3() (_ *S3, err error) {
	minio, err := installMinIO()
	if err != nil {
		return nil, err
	}
	addresses, err := jvm.FreeAddrs(1)
	if err != nil {
		return nil, err
	}
	s := &S3{direct: "http://" + addresses[0]}
	if s.dir, err = jvm.ScratchDir("hiveset-s3-"); err != nil {
		return nil, err
	}
	cmd := jvm.UntilInputCloses(minio, "server", "--quiet", "--address", addresses[0], filepath.Join(s.dir, "data"))
	cmd.Dir, cmd.Env = s.dir, []string{
		"HOME=" + s.dir, "MINIO_ROOT_USER=" + accessKey, "MINIO_ROOT_PASSWORD=" + secretKey,
		"MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_API_ODIRECT=off",
	}
	made := false
	s.server, err = jvm.StartDaemon(cmd, func() bool {
		made = made || s.Put("s3a://"+Bucket, nil) == nil
		return made && s.Put("s3a://"+Bucket+"/ready", []byte("ready")) == nil
	})
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(s.dir))
	}
	target, _ := url.Parse(s.direct)
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.Transport = &http.Transport{MaxIdleConnsPerHost: 64}
	s.proxy = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		time.Sleep(time.Duration(s.delay.Load()))
		forward.ServeHTTP(w, r)
	}))
	s.Endpoint = s.proxy.URL
	return s, nil
}

// Delay holds each later request to the Endpoint back for so long.
func (s *S3) Delay(d time.Duration) { s.delay.Store(int64(d)) }

// Requests counts those that have reached the Endpoint.
func (s *S3) Requests() int64 { return s.requests.Load() }

// Put stores an object at an s3a:// location, with no delay.
func (s *S3) Put(location string, content []byte) error {
	request, err := http.NewRequest(http.MethodPut, s.direct+"/"+strings.TrimPrefix(location, "s3a://"), bytes.NewReader(content))
	if err != nil {
		return err
	}
	date, mac := time.Now().UTC().Format(http.TimeFormat), hmac.New(sha1.New, []byte(secretKey))
	fmt.Fprintf(mac, "PUT\n\n\n%s\n%s", date, request.URL.EscapedPath())
	request.Header.Set("Date", date)
	request.Header.Set("Authorization", "AWS "+accessKey+":"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("put %s: %s", location, response.Status)
	}
	return nil
}

// Stop ends the server and removes its data.
func (s *S3) Stop() {
	s.proxy.CloseClientConnections()
	s.proxy.Close()
	s.server.Stop()
	_ = os.RemoveAll(s.dir)
}

// Site names the endpoint, the region and the keys, so that the SDK asks no other address for any of them.
func (s *S3) site(dir string) jvm.Site {
	return jvm.Site{
		"fs.s3a.endpoint": s.Endpoint, "fs.s3a.endpoint.region": "us-east-1", "fs.s3a.path.style.access": "true", "fs.s3a.connection.ssl.enabled": "false",
		"fs.s3a.aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
		"fs.s3a.access.key":               accessKey, "fs.s3a.secret.key": secretKey,
		"fs.s3a.buffer.dir": filepath.Join(dir, "tmp"),
	}
}
