FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN CARGO_PROFILE_RELEASE_STRIP=true cargo build --release --locked && mkdir /data

# It has the C library, root certificates and time zones, and no shell.
FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /source/target/release/gatherflow /usr/local/bin/gatherflow
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532

# The default store is gatherflow.db in the working folder, with its key beside it.
WORKDIR /data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/gatherflow"]
CMD ["serve", "/flows", "--listen", "0.0.0.0:8080"]
