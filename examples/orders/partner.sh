#!/bin/sh
# Plays the partner: OpenSSH on loopback, which serves ./partner by SFTP to whoever has ./partner/key.
set -eu
# sshd splits the arguments of internal-sftp at spaces, and knows no quotes there.
case $PWD in *[\ %]*) echo "sshd cannot serve $PWD. Copy this folder to a path with no space or %." >&2 && exit 1 ;; esac
mkdir -p partner/outbox
cd partner
for name in key host-key; do [ -f $name ] || ssh-keygen -q -t ed25519 -N '' -f $name; done

echo "user: $(id -un)"
echo "hostKey: $(ssh-keygen -lf host-key.pub | cut -d' ' -f2)"
exec "$(PATH=$PATH:/usr/sbin; command -v sshd || echo sshd)" -D -f /dev/null -h "$PWD/host-key" \
  -o ListenAddress=127.0.0.1:7422 -o "PidFile=\"$PWD/pid\"" -o "AuthorizedKeysFile=\"$PWD/key.pub\"" \
  -o StrictModes=no -o AuthenticationMethods=publickey -o DisableForwarding=yes \
  -o "Subsystem=sftp internal-sftp" -o "ForceCommand=internal-sftp -d $PWD"
