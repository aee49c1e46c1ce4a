# shellcheck shell=bash
# Source this. It starts a throwaway PostgreSQL on loopback, installing Debian's if there is none, and sets
# GATHERFLOW_TEST_POSTGRES for the tests and the benchmark. `stop_postgres` stops it and deletes its files.

if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends postgresql
fi
postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
postgres_data=$(mktemp -d)
postgres_port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')

# PostgreSQL refuses to run as root.
postgres_tool() {
    if [ "$(id -u)" = 0 ]; then
        chown postgres "$postgres_data"
        (cd / && runuser -u postgres -- "$postgres_bin/$1" -D "$postgres_data" "${@:2}")
    else
        "$postgres_bin/$1" -D "$postgres_data" "${@:2}"
    fi
}

stop_postgres() {
    postgres_tool pg_ctl --silent --mode immediate stop
    rm -rf "$postgres_data"
}

postgres_tool initdb --username gatherflow --auth trust --encoding UTF8 --no-locale --no-sync >/dev/null
postgres_tool pg_ctl --silent --wait --log "$postgres_data/log" \
    --options "-h 127.0.0.1 -p $postgres_port -k $postgres_data -N 200" start
export GATHERFLOW_TEST_POSTGRES="postgres://gatherflow@127.0.0.1:$postgres_port/postgres"
