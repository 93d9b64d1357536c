"""A small WebTransport server on aioquic, with no TCP port: webtransport_server.py PORT CERTIFICATE KEY

/rooms/NAME?way=WAY   passes what any member sends on to all who have a way: `stream` is one stream that the server opens,
                      `yours` the client's own, `streams` a stream for each message, and `datagrams` a datagram
                      With &drop=N it leaves out every Nth message, and with &from=ADDRESS it refuses other addresses.
/echo                 answers in the way in which it was asked
/closing              closes the session with a capsule
/resetting            answers the first line, and resets the stream at the second
Other paths are refused. Two-way streams carry lines. It never pings, and forgets a client after 1.5 s of silence.
"""

import asyncio
import sys
from collections import defaultdict
from urllib.parse import parse_qsl, urlsplit

from aioquic.asyncio import QuicConnectionProtocol, serve
from aioquic.buffer import encode_uint_var
from aioquic.h3.connection import H3_ALPN, H3Connection
from aioquic.h3.events import DatagramReceived, HeadersReceived, WebTransportStreamDataReceived
from aioquic.quic.configuration import QuicConfiguration
from aioquic.quic.connection import stream_is_unidirectional
from aioquic.quic.events import ConnectionTerminated, ProtocolNegotiated, StreamDataReceived

CLOSE_SESSION = 0x2843
rooms = defaultdict(set)


class Client(QuicConnectionProtocol):
    http = session = path = way = stream = address = None
    drop = sent = 0

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.unread = defaultdict(bytes)

    def datagram_received(self, data, addr):
        self.address = addr[0]
        super().datagram_received(data, addr)

    def quic_event_received(self, event):
        if isinstance(event, ProtocolNegotiated):
            self.http = H3Connection(self._quic, enable_webtransport=True)
        elif isinstance(event, ConnectionTerminated):
            rooms[self.path].discard(self)
        elif isinstance(event, StreamDataReceived) and self.way == "yours" and event.stream_id % 4 == 0:
            # HTTP/3 tells of a stream only once it has a message.
            self.stream = event.stream_id if event.stream_id != self.session else self.stream
        for received in self.http.handle_event(event) if self.http else []:
            if isinstance(received, HeadersReceived):
                self.open(received.stream_id, dict(received.headers))
            elif isinstance(received, DatagramReceived):
                self.take(received.data, "datagrams")
            elif isinstance(received, WebTransportStreamDataReceived):
                self.read(received)

    def open(self, session, headers):
        url = urlsplit(headers[b":path"].decode())
        self.session, self.path = session, url.path
        query = dict(parse_qsl(url.query))
        known = url.path.startswith(("/rooms/", "/echo", "/closing", "/resetting"))
        if not known or query.get("from", self.address) != self.address:
            self.http.send_headers(session, [(b":status", b"403")])
            self.http.send_data(session, b"members only", end_stream=True)
            return
        self.http.send_headers(session, [(b":status", b"200"), (b"sec-webtransport-http3-draft", b"draft02")])
        self.way = query.get("way")
        self.drop = int(query.get("drop", 0))
        if url.path == "/closing":
            body = (4001).to_bytes(4, "big") + b"closed for lunch"
            self.http.send_data(session, encode_uint_var(CLOSE_SESSION) + encode_uint_var(len(body)) + body, True)
        elif self.way:
            if self.way == "stream":
                self.stream = self.http.create_webtransport_stream(session)
            rooms[self.path].add(self)

    def read(self, event):
        self.unread[event.stream_id] += event.data
        if not stream_is_unidirectional(event.stream_id):
            if self.way != "stream":
                self.stream = event.stream_id
            *lines, self.unread[event.stream_id] = self.unread[event.stream_id].split(b"\n")
            for line in lines:
                self.take(line, "yours")
        elif event.stream_ended:
            self.take(self.unread.pop(event.stream_id), "streams")

    def take(self, message, way):
        if self.path == "/echo":
            self.send(message, way)
        elif self.path == "/resetting" and self.sent:
            self._quic.reset_stream(self.stream, 0)
        elif message == b"hello":
            self.send(b"welcome", self.way or way)
        else:
            for member in rooms[self.path]:
                member.send(message, member.way)

    def send(self, message, way):
        self.sent += 1
        if self.drop and self.sent % self.drop == 0:
            return
        if way == "datagrams":
            self.http.send_datagram(self.session, message)
        elif way == "streams":
            stream = self.http.create_webtransport_stream(self.session, is_unidirectional=True)
            self._quic.send_stream_data(stream, message, end_stream=True)
        elif self.stream is not None:
            self._quic.send_stream_data(self.stream, message + b"\n")
        self.transmit()


async def main(port, certificate, key):
    configuration = QuicConfiguration(
        is_client=False, alpn_protocols=H3_ALPN, max_datagram_frame_size=65536, idle_timeout=1.5
    )
    configuration.load_cert_chain(certificate, key)
    await serve("127.0.0.1", int(port), configuration=configuration, create_protocol=Client)
    await asyncio.Future()


asyncio.run(main(*sys.argv[1:]))
