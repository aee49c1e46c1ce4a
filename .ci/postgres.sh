# shellcheck shell=bash
# Source this. It starts a throwaway PostgreSQL on loopback, and a PgBouncer before it that speaks TLS under a CA of its
# own, installing Debian's if they are missing. It sets GATHERFLOW_TEST_POSTGRES, GATHERFLOW_TEST_PGBOUNCER and
# GATHERFLOW_TEST_CERTIFICATES for the tests and the benchmark. `stop_postgres` stops both and deletes their files.

if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || [ ! -x /usr/sbin/pgbouncer ]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends postgresql pgbouncer openssl
fi
postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
postgres_data=$(mktemp -d)

free_port() {
    python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# Neither PostgreSQL nor PgBouncer runs as root.
as_postgres() {
    if [ "$(id -u)" = 0 ]; then
        chown -R postgres "$postgres_data"
        (cd "$postgres_data" && runuser -u postgres -- "$@")
    else
        (cd "$postgres_data" && "$@")
    fi
}

# usage: certificate NAME [OPTION...]
certificate() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj "/CN=$1" \
        -keyout "$postgres_data/$1.key" -out "$postgres_data/$1.crt" "${@:2}" 2>/dev/null
}

stop_postgres() {
    kill -QUIT "$(cat "$postgres_data/pgbouncer.pid")"
    as_postgres "$postgres_bin/pg_ctl" -D . --silent --mode immediate stop
    rm -rf "$postgres_data"
}

postgres_port=$(free_port)
as_postgres "$postgres_bin/initdb" -D . --username gatherflow --auth trust --encoding UTF8 --no-locale --no-sync >/dev/null
as_postgres "$postgres_bin/pg_ctl" -D . --silent --wait --log log \
    --options "-h 127.0.0.1 -p $postgres_port -k $postgres_data -N 200" start
"$postgres_bin/createdb" -h 127.0.0.1 -p "$postgres_port" -U gatherflow pooled

certificate ca
certificate other-ca
signed_by_ca=(-CA "$postgres_data/ca.crt" -CAkey "$postgres_data/ca.key" -addext basicConstraints=CA:FALSE)
certificate server "${signed_by_ca[@]}" -addext subjectAltName=DNS:localhost
certificate client "${signed_by_ca[@]}"

pgbouncer_port=$(free_port)
cat >"$postgres_data/pgbouncer.ini" <<END
[databases]
pooled = host=127.0.0.1 port=$postgres_port user=gatherflow

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = $pgbouncer_port
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
max_client_conn = 200
client_tls_sslmode = verify-full
client_tls_ca_file = ca.crt
client_tls_cert_file = server.crt
client_tls_key_file = server.key
logfile = pgbouncer.log
pidfile = pgbouncer.pid
END
as_postgres /usr/sbin/pgbouncer --daemon --quiet pgbouncer.ini

export GATHERFLOW_TEST_POSTGRES="postgres://gatherflow@127.0.0.1:$postgres_port/postgres"
export GATHERFLOW_TEST_PGBOUNCER="postgres://gatherflow@localhost:$pgbouncer_port/pooled"
export GATHERFLOW_TEST_CERTIFICATES=$postgres_data
