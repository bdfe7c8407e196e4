package cluster

import (
	"slices"
	"strings"
	"testing"
)

// site reads "key=value key=value", over Hadoop's own defaults.
func site(pairs string) map[string]string {
	all := map[string]string{
		"yarn.resourcemanager.hostname":             "0.0.0.0",
		"yarn.resourcemanager.webapp.address":       "${yarn.resourcemanager.hostname}:8088",
		"yarn.resourcemanager.webapp.https.address": "${yarn.resourcemanager.hostname}:8090",
		"dfs.namenode.http-address":                 "0.0.0.0:9870",
		"dfs.namenode.https-address":                "0.0.0.0:9871",
		"fs.defaultFS":                              "hdfs://nn.example:8020",
	}
	for pair := range strings.FieldsSeq(strings.NewReplacer("rm:", "yarn.resourcemanager.", "cs:", "yarn.scheduler.capacity.").Replace(pairs)) {
		key, value, _ := strings.Cut(pair, "=")
		all[key] = value
	}
	return all
}

func TestOnlyNamedHostsAreAsked(t *testing.T) {
	for pairs, want := range map[string]string{
		"":                           "",
		"rm:hostname=":               "",
		"rm:webapp.address=":         "",
		"rm:webapp.address=[::]:80":  "",
		"rm:webapp.address=0:8088":   "",
		"rm:webapp.address=0x0:8088": "",
		"rm:webapp.address=a.test":   "",
		"rm:webapp.address=a.test:0": "",
		"rm:hostname=${unset}":       "",
		"rm:hostname=user@a.test":    "",
		"rm:hostname=a.test/path":    "",
		"rm:hostname=localhost":      "",
		"rm:hostname=127.0.0.1":      "",

		"rm:hostname=${yarn.resourcemanager.hostname}": "",

		"rm:hostname=a.test":                             "http://a.test:8088",
		"rm:hostname=192.0.2.7":                          "http://192.0.2.7:8088",
		"rm:hostname=a.test yarn.http.policy=HTTPS_ONLY": "https://a.test:8090",

		"rm:ha.enabled=true rm:ha.rm-ids=x,y rm:hostname.x=a.test rm:webapp.address.y=b.test:23188": "http://a.test:8088 http://b.test:23188",
		"rm:ha.enabled=true rm:ha.rm-ids=x,y rm:hostname.y=b.test":                                  "http://b.test:8088",

		"dfs.namenode.http-address=n.test:50070":                            "http://n.test:50070",
		"dfs.namenode.http-address=n.test:50070 fs.defaultFS=s3a://bucket":  "",
		"dfs.namenode.https-address=n.test:9871 dfs.http.policy=HTTPS_ONLY": "https://n.test:9871",

		"fs.defaultFS=hdfs://ns dfs.ha.namenodes.ns=p,q dfs.namenode.http-address.ns.p=p.test:1 dfs.namenode.http-address.ns.q=0.0.0.0:1": "http://p.test:1",
	} {
		got := slices.Concat(ResourceManagers(site(pairs), false), NameNodes(site(pairs), false))
		if strings.Join(got, " ") != want {
			t.Errorf("%s: would ask %q, want %q", pairs, got, want)
		}
	}
}

func TestALocalServersLoopbackIsOursToo(t *testing.T) {
	if got := ResourceManagers(site("rm:hostname=localhost"), true); !slices.Equal(got, []string{"http://localhost:8088"}) {
		t.Errorf("would ask %q", got)
	}
	if got := slices.Concat(ResourceManagers(site(""), true), NameNodes(site(""), true)); got != nil {
		t.Errorf("would ask the wildcards %q", got)
	}
}

func TestAddressesThatAUserGives(t *testing.T) {
	for text, want := range map[string]string{
		"a.test:8088":                "http://a.test:8088",
		"https://a.test/gateway/rm/": "https://a.test/gateway/rm",
		"hdfs://a.test:8020":         "want the address of its web pages",
		"0.0.0.0:8088":               "is a wildcard",
		"http://etl:s3cret@a.test":   "cannot hold a user or password",
		"http://etl:s3cret@a test":   "want the address of its web pages",
	} {
		got, err := ParseBase(text)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || err == nil && got != want || strings.Contains(got, "s3cret") {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

func TestViewfsLeadsToTheWarehousesNameNode(t *testing.T) {
	const federation = "hive.metastore.warehouse.dir=/user/hive/warehouse dfs.nameservices=a,b dfs.namenode.rpc-address.b=b.test:8020 " +
		"dfs.namenode.http-address.a=a.test:1 dfs.namenode.http-address.b=b.test:1 fs.defaultFS=viewfs://c "
	for table, want := range map[string]string{
		"c.link./data=hdfs://a/data c.link./user=hdfs://b/user":           "http://b.test:1",
		"c.link./use=hdfs://a/use c.linkFallback=hdfs://b.test:8020/":     "http://b.test:1",
		"c.link./user/hive/warehouse=hdfs://a/w c.linkFallback=hdfs://b/": "http://a.test:1",
		"c.link./user=s3a://bucket/user c.link./tmp=hdfs://a/tmp":         "http://a.test:1",
		"c.link./user=s3a://bucket/user other.link./user=hdfs://a/user":   "",
	} {
		settings := Settings(site(federation + strings.ReplaceAll(" "+table, " ", " fs.viewfs.mounttable.")))
		if got := strings.Join(NameNodes(settings, false), " "); got != want || settings.MountsNoHDFS() != (want == "") {
			t.Errorf("%s: would ask %q, want %q; has no HDFS: %t", table, got, want, settings.MountsNoHDFS())
		}
	}
}

func TestWhoSubmitsASessionsJobs(t *testing.T) {
	const process = "system:user.name=daemon hive.server2.authentication.kerberos.principal=hive/_HOST@CLUSTER.TEST "
	for pairs, want := range map[string]string{
		"hive.server2.enable.doAs=true":                                          "ann",
		"hive.server2.enable.doAs=false":                                         "daemon",
		"hive.server2.enable.doAs=false env:HADOOP_USER_NAME=etl":                "etl",
		"hive.server2.enable.doAs=false hadoop.security.authentication=kerberos": "hive",
	} {
		if got := Settings(site(process + pairs)).Submitter("ann"); got != want {
			t.Errorf("%s: %q, want %q", pairs, got, want)
		}
	}
}
