// Usage: validate.js FOLDER [CODE...]
// Fails if the Khronos validator finds an error or a warning in any GLB file there, but for those with these codes.
const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

async function main(folder, ignoredIssues) {
    const files = fs.readdirSync(folder).filter((name) => name.endsWith(".glb"));
    let faults = 0;
    if (files.length === 0) {
        console.log("there is no GLB file");
        faults = 1;
    }
    for (const name of files) {
        const bytes = new Uint8Array(fs.readFileSync(path.join(folder, name)));
        const {issues} = await validator.validateBytes(bytes, {ignoredIssues});
        console.log(`${name}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
        for (const issue of issues.messages.filter((message) => message.severity <= 1).slice(0, 10)) {
            console.log(`  ${issue.pointer}: ${issue.message}`);
        }
        faults += issues.numErrors + issues.numWarnings;
    }
    process.exitCode = faults === 0 ? 0 : 1;
}

main(process.argv[2], process.argv.slice(3));
