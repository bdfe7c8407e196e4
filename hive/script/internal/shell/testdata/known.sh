#!/bin/bash
APP=shop
if [ -n "$2" ]; then day=$2; else day=`date -d "-1 day" +%F`; fi
a="insert into ${APP}.a select '$day', \"q\", '\\t', '\d', \`c\`, \${hivevar:x}, 5\$;
"
b='select "$APP" \
 é;'
case $1 in
  "a") hive -e "$a" ;;
  b|al?) hive -S -e "$a$b" ;;
  *) hive -e never ;;
esac
# ----
sql="use x;"
sql+=" select 1"
sql="$sql, \
2"$'\n\t\'a\''\ b
beeline -u jdbc:hive2://h/db \
  -e "$sql"
# ----
t=x
hive <<EOF
select '$t', "\$t", \"a\", \\, \n, `echo y`, $(echo z) \
from ${t}_1;
EOF
hive <<'EOF'
select '$t', \$t \\ \
 `c`;
EOF
	hive <<-EOF
	select $t
		  from	${t}	b;
	EOF
hive <<\EOF
$t
EOF
hive <<< "select $t"
# ----
read -r -d '' A <<EOF
  select 1, '\t'
EOF
B=$(cat <<EOF
select (2), '$1'

EOF
)
C=`cat <<EOF
select 3
EOF`
IFS= read -r -d '' D <<'EOF'
 select 4
EOF
hive -e "$A;$B;$C;$D"
# ----
echo "select 1;" "a" | hive
echo -e "select\n2;" | hive
printf 'select %s, %02d%%;\n' a 1 b 2 | beeline
{ echo -n a; cat q.sql; } | hive
s=$(printf '%s,' a b); hive -e "${s%,}"
hive -f <(echo "select 5")
# ----
f=$(mktemp)
cat > $f <<EOF
select 1;
EOF
echo "select 2;" >> "$f"
hive -f $f
cat <<EOF >x.hql
select 3;
EOF
hive < ./x.hql 2>/dev/null
# ----
t=outer
run() { local t=$1 sql; shift; sql="select $* from $t -- $#"; hive -e "$sql"; }
name() { if [ "$1" = a ]; then echo one; return; fi; echo two; }
function main { run "$(name a)" x y; run `name b` "$2"; hive -e "$t"; }
main "$@"
# ----
list="a b"; array=(c "d e"); array+=(f)
for t in $list "${array[@]}" p{1..2}; do
  [[ $t == b ]] && continue
  [ "$t" != p2 ] || break
  all+="$t,"
  hive -e "select $t"
done
hive -e "$all ${#array[@]} ${array[1]} ${array[-1]} ${array[*]}"
for i in 0 1 2; do hive -e "$i ${array[$i]}"; done
IFS=,; for t in $all; do hive -e "again $t"; done
# ----
H=./hive; B="beeline -u x --silent=true"; A=(beeline -n "a b")
$H -e 1; $B -e 2; "${A[@]}" -e 3
time timeout -s KILL 60 env A=b nohup hive -e 4
n=$(hive -e 5 | tail -1)
if ! hive -e 6; then echo failed; fi
true && hive -e 7 || exit 1
x=`hive -e "select \\\`c\\\`, \$H"`
exec hive -e 8
# ----
d=$2; e=; p=/a/b.c.sql; n=3
hive -e "${d//-/} ${d:0:7} ${d: -2} ${d%%-*} ${d#*-} ${p##*/} ${p%.*} ${#d} ${1^^} ${d/[0-9]/x} ${p//\//_}"
hive -e "${u:-def} ${e:-'q'} ${e-no} ${d:+and $n} ${u:+no} ${v:=set} $v $((n * 2 + 1)) $((10#08))"
n=$((n + 3)); hive -e "$n $(basename $p .sql) $(dirname $p)"
template="select @A@, @A@"; hive -e "${template//@A@/$d} ${template/@A@}"
# ----
. ./env.sh
source "$(cd "$(dirname "$0")" && pwd)/env.sh"
query "$(cat q.sql)"; hive -e "$(<q.sql) $DB"
# ----
sql="select 'a'"
cmd="hive -e \"$sql, $1\""
eval $cmd
bash -c 'hive -e "select $1"' name b
(sql=lost; exit); hive -e "$sql"
