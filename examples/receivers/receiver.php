<?php
// TELM_WEBHOOK_SECRET=whsec_... php -S 127.0.0.1:4000 receiver.php

function refuse(string $reason): never
{
    http_response_code(401);
    exit($reason);
}

function handle(array $event): void
{
    error_log("Handled {$event['type']} {$event['id']}");
}

$secret = getenv('TELM_WEBHOOK_SECRET') ?: throw new Exception('Set TELM_WEBHOOK_SECRET.');
$body = file_get_contents('php://input'); // The signature covers the raw bytes.
$timestamp = $_SERVER['HTTP_X_TELM_TIMESTAMP'] ?? '';
$expected = 'v1=' . hash_hmac('sha256', "$timestamp.$body", $secret);

// The second header carries the new secret's signature during a rotation.
if (
    !hash_equals($expected, $_SERVER['HTTP_X_TELM_SIGNATURE'] ?? '') &&
    !hash_equals($expected, $_SERVER['HTTP_X_TELM_SIGNATURE_NEXT'] ?? '')
) {
    refuse('Wrong signature');
}
if (abs(time() - (int) $timestamp) > 300) {
    refuse('Stale timestamp');
}

// PHP refuses half of an emoji, which a cut-off message can end with, so it becomes U+FFFD.
$escapes = '/\\\\ud[89ab]..\\\\ud[c-f]..|(\\\\ud[89a-f]..)|\\\\./i';
$json = preg_replace_callback($escapes, fn ($found) => isset($found[1]) ? '\ufffd' : $found[0], $body);
$event = json_decode($json, true, flags: JSON_THROW_ON_ERROR | JSON_BIGINT_AS_STRING);

// Answer first, then do the work.
ignore_user_abort(true);
http_response_code(204);
function_exists('fastcgi_finish_request') ? fastcgi_finish_request() : flush();

// Creating the file fails if it exists. In production, a unique column in your database.
if (@fopen(sys_get_temp_dir() . '/telm-' . sha1($event['id']), 'x')) {
    handle($event);
}
